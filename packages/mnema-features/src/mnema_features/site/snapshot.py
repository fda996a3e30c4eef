"""A tree's signed files as bytes, with the entries that they verify to."""

import stat
from typing import NamedTuple

from mnema.record import layout, order
from mnema.record.entry import BreakError
from mnema.record.verify import Verification
from mnema.sdk import Entry, MnemaError, errors, files


class Snapshot(NamedTuple):
    """A tree that verifies: its files, and its entries in merged order."""

    files: dict[str, bytes]
    entries: list[Entry]
    level: str
    name: str | None


def take(tree: str) -> Snapshot:
    """Read a tree. Raises if it does not verify, or changes meanwhile."""
    before = layout.listing(tree)
    found = Verification(tree)
    if found.breaks:
        raise errors.BrokenRecordError(f"the public tree does not verify: {tree}/{found.breaks[0]}")
    changed = MnemaError("the record changed while it was being read; run the command again")
    try:
        # Verification keeps no prose, so the tails are read once more.
        tails = [[entry for entry, _ in found.folder.reader(tail)] for tail in found.tails]
    except BreakError:
        raise changed from None
    held = signed_files(tree)
    if layout.listing(tree) != before:
        raise changed
    name = next(iter(found.names.values()), None)
    return Snapshot(held, list(order.merged(tails)), found.level, name)


def signed_files(tree: str) -> dict[str, bytes]:
    """The files that a verifier opens, without any private key or stray file beside them."""
    return {
        f"{folder}/{name}": files.read(f"{tree}/{folder}/{name}") or b""
        for folder, inside in layout.listing(tree).items()
        for name, mark in inside.items()
        if mark[layout.TYPE] == stat.S_IFREG and _is_opened(folder, name)
    }


def _is_opened(folder: str, name: str) -> bool:
    if folder == "keys":
        return name.endswith(".pub")
    own = layout.is_segment(name) or name in (layout.CHECKPOINTS, layout.PROOF)
    return own and folder.startswith("tails/")
