"""Verifies the tails and keys that are added to a record, without the rest of it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

from mnema.index.verified import DoubtError
from mnema.record import keys, layout
from mnema.record.entry import BreakError, Entry
from mnema.record.tail import TailReader, is_tail
from mnema.sdk import git
from mnema_features.ci.snapshots import Contents

__all__ = ["DoubtError", "NewTails", "read", "stored_file", "tails_in"]

MAX_KEY_BYTES = 4096


class NewTails(NamedTuple):
    """Whole tails that are fully signed, and the `names` of the records that they sign under."""

    tails: dict[str, list[tuple[Entry, bytes]]]
    names: set[str]

    @property
    def entries(self) -> list[Entry]:
        return [entry for read in self.tails.values() for entry, _ in read]

    def joined(self, other: "NewTails") -> "NewTails":
        return NewTails({**self.tails, **other.tails}, self.names | other.names)


def read(added: Contents, old_file: Callable[[str], bytes | None]) -> NewTails:
    """Check every hash and signature in some new files. Raises DoubtError unless all is well.

    `old_file` gives a file that the record had already, by its path within it.
    """
    found = NewTails({}, set())
    # A stamp is no part of what is signed. A link among them is still a fault.
    added = {name: data for name, data in added.items() if data is None or not _is_stamp(name)}
    tails: dict[str, dict[str, bytes]] = {tail: {} for tail in sorted(tails_in(added))}
    public: dict[str, bytes] = {}
    for name, data in added.items():
        if name.startswith("keys/"):
            public[name] = _key(name, data)
        elif data is None or not _is_tail_file(file := name.split("/", 2)[2]):
            raise DoubtError
        else:
            tails[name.split("/")[1]][file] = data
    for tail, inside in tails.items():
        if not is_tail(tail):
            raise DoubtError
        if (name := f"keys/{tail[:64]}.pub") not in public:
            public[name] = _key(name, old_file(name))
        found.tails[tail], record = _signed(tail, public[name], inside)
        found.names.update(filter(None, [record]))
    return found


def tails_in(names: Iterable[str]) -> set[str]:
    """The tails that some files of a record are in. Raises DoubtError for one in no tail or key."""
    found = set()
    for folder, *rest in (name.split("/") for name in names):
        if folder == "tails" and len(rest) > 1:
            found.add(rest[0])
        elif folder != "keys" or len(rest) != 1:
            raise DoubtError
    return found


def _signed(
    tail: str, key: bytes, inside: dict[str, bytes]
) -> tuple[list[tuple[Entry, bytes]], str | None]:
    """A tail's entries with their events' bytes, and the record that it names."""
    reader = TailReader(tail, key, inside, lambda name: BytesIO(inside[name]), every_signature=True)
    try:
        entries = list(reader)
    except BreakError:
        raise DoubtError from None
    if not entries or len(entries) != reader.cursor.size:
        raise DoubtError
    return entries, reader.cursor.name


def _key(name: str, pem: bytes | None) -> bytes:
    with suppress(ValueError):
        key = keys.public_key(pem if pem and len(pem) < MAX_KEY_BYTES else b"")
        if name == f"keys/{keys.fingerprint(key)}.pub":
            return key
    raise DoubtError


def _is_stamp(name: str) -> bool:
    return name.startswith("tails/") and name.split("/")[2:-1] == ["witness"]


def _is_tail_file(name: str) -> bool:
    return name in (layout.CHECKPOINTS, layout.PROOF) or layout.is_segment(name)


def stored_file(top: str, folder: str, commit: str, name: str) -> bytes | None:
    """A file of the record in `folder` at a commit. None if there is none."""
    try:
        return git.run(top, "cat-file", "blob", f"{commit}:{folder}/{name}")
    except git.GitError:
        return None
