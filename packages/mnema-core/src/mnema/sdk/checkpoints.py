"""A verified tree's entries and signed checkpoints, for a plugin that has them witnessed."""

import os
from typing import NamedTuple

from mnema import files
from mnema.record import canonical, hashes, layout
from mnema.record.entry import Entry
from mnema.record.tail import message_of
from mnema.record.verify import Verification


class Checkpoint(NamedTuple):
    """A signed `message`, which vouches for the first `events` entries of a tail."""

    tail: str
    events: int
    message: bytes

    @property
    def digest(self) -> str:
        return hashes.digest(self.message)


class SignedTree(NamedTuple):
    """A tree's `level`, and each tail's `entries` and `checkpoints`. A broken tree has neither.

    Of an entry's payload, only that of an event about keys and identities is sure to be kept.
    """

    path: str
    level: str
    entries: dict[str, list[Entry]]
    checkpoints: dict[str, list[Checkpoint]]


def signed_tree(path: str, verified: Verification | None = None) -> SignedTree:
    """Verify the tree in a folder, such as `project.paths["public"]`, unless that is done."""
    verified = verified or Verification(path)
    entries = {} if verified.breaks else verified.tails
    checkpoints: dict[str, list[Checkpoint]] = {tail: [] for tail in entries}
    for tail, found in checkpoints.items():
        signed = sum(entry.covered for entry in entries[tail])
        lines = files.read(os.path.join(path, "tails", tail, layout.CHECKPOINTS)) or b""
        for line in filter(None, lines.split(b"\n")):
            # What follows is torn, or was written after the tree was verified.
            if signed <= (found[-1].events if found else 0):
                break
            found.append(Checkpoint(tail, canonical.loads(line)["toSeq"] + 1, message_of(line)))
    return SignedTree(path, verified.level, entries, checkpoints)
