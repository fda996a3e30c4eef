"""Whether a record has only grown. No I/O."""

from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from typing import NamedTuple

from mnema.record import canonical
from mnema.record.layout import CHECKPOINTS, PROOF, is_segment
from mnema.sdk import Entry, wording
from mnema_features.integrity.reissue import LEFT_OUT, PRUNED, REISSUED, entries_in

Read = Callable[[str], bytes | None]


class Pruning(NamedTuple):
    """The event that accounts for a tail's removal, and the entries that the tail held."""

    mark: Entry
    entries: list[Entry]

    def __str__(self) -> str:
        reason = wording.quote(self.mark.payload["reason"], 200)
        return f"pruned by {self.mark.who[:17]} on {self.mark.at[:10]}, because {reason}"


def losses(old: Mapping[str, bytes], read: Read) -> Iterator[tuple[str, int]]:
    """Each file that lost something, with the first line that differs, or 0 if it is gone."""
    for path, then in old.items():
        now = read(path)
        if now is None:
            yield path, 0
        elif not (now.startswith(then) if path.endswith(".jsonl") else now == then):
            folder, _, name = path.rpartition("/")
            if name not in (CHECKPOINTS, PROOF) or not _signed_again(folder, old, read):
                pairs = zip_longest(now.split(b"\n"), then.split(b"\n"))
                yield path, next(number for number, (new, was) in enumerate(pairs, 1) if new != was)


def reissued(old: Mapping[str, bytes], new: Mapping[str, bytes | None]) -> set[str]:
    """The tails that are gone, and whose events another tail holds and says that it does."""
    return {
        mark.payload["tail"]
        for mark, gone, beside in _marks(old, new)
        if _contents(gone) <= _contents(beside)
        # A tail with only events about keys has no contents, whether it was reissued or pruned.
        if _contents(gone) or mark.payload["reason"].startswith(REISSUED)
    }


def pruned(old: Mapping[str, bytes], new: Mapping[str, bytes | None]) -> dict[str, Pruning]:
    """The tails that are gone with their events, and whose end a person's `tail.pruned` states.

    Any key can sign one. So it says who removed a tail and why, and never that they might.
    One that `old` has too stood beside its tail, as after a prune was undone, and counts no more.
    So `old` must include the files that `has_marks`.
    """
    found, kept = {}, reissued(old, new)
    marking = (entries_in(_tail(path), data) for path, data in old.items() if has_marks(data))
    spent = {entry.hash for entries in marking for entry in entries}
    for mark, gone, _ in _marks(old, new):
        tail, size = mark.payload["tail"], mark.payload["eventCount"]
        # A tail that another writer left open may have grown before it was pruned.
        fits = size > len(gone) or (size, mark.payload["throughHash"]) == (len(gone), gone[-1].hash)
        if fits and not mark.which and tail not in kept and mark.hash not in spent:
            found[tail] = Pruning(mark, gone)
    return found


def has_marks(data: bytes | None) -> bool:
    """Whether a file may hold a `tail.pruned` event."""
    return f'"kind":"{PRUNED}"'.encode() in (data or b"")


def _marks(
    old: Mapping[str, bytes], new: Mapping[str, bytes | None]
) -> Iterator[tuple[Entry, list[Entry], list[Entry]]]:
    """Each `tail.pruned` of a tail that is gone, with that tail's entries and those beside it."""
    present, gone = {*map(_tail, new), ""}, dict[str, list[bytes]]()
    for path in sorted(old):
        if _tail(path) not in present:
            gone.setdefault(_tail(path), []).append(old[path])
    for path, data in new.items():
        if gone and data and has_marks(data):
            entries = entries_in(_tail(path), data)
            for mark in entries:
                if mark.kind == PRUNED and (tail := mark.payload["tail"]) in gone:
                    yield mark, entries_in(tail, b"\n".join(gone[tail])), entries


def _tail(path: str) -> str:
    """The tail that a file of entries is in. Empty for any other file."""
    *_, folder, name = "", *path.split("/")
    return folder if is_segment(name) else ""


def _contents(entries: list[Entry]) -> set[bytes]:
    """What the entries say, apart from who signed them."""
    kept = (e for e in entries if e.kind not in LEFT_OUT and e.kind != "account.linked")
    return {canonical.dumps([e.at, e.kind, e.subject, e.payload, e.which, e.run]) for e in kept}


def _signed_again(folder: str, old: Mapping[str, bytes], read: Read) -> bool:
    """Whether a relink signed the same events under another name. Verifying checks by whom."""
    path = f"{folder}/{CHECKPOINTS}"
    try:
        then, now = (canonical.loose(raw or b"") for raw in (old.get(path), read(path)))
        roots = [[signed["contentRoot"] for signed in lines[: len(then)]] for lines in (then, now)]
        return roots[0] == roots[1] and then[0].get("record") != now[0]["record"]
    except (ValueError, LookupError, TypeError):
        return False
