"""The dates that a prune takes from events that stay.

A stamp dates its own tail's events and all that they cite, so it reaches no further than a gap.
"""

import os
from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cache, partial

from mnema.sdk import MnemaError, files, text
from mnema.sdk.checkpoints import Checkpoint, signed_tree
from mnema.sdk.operations import operation

FOR_GOOD = "A new stamp cannot give the old date back."
UNKNOWN = (
    "The record has stamps, and other events may lose the dates that those give them. Install the "
    "witness package to see whether any do."
)

# An event's tail and seq.
Place = tuple[str, int]


def lost(path: str, tails: Collection[str]) -> Iterator[str]:
    """What the other events of the tree at `path` would lose with some tails, in words."""
    if not _has_stamps(path):
        return
    try:
        stamps = Stamps(path, tails)
    except MnemaError:
        yield from (UNKNOWN, FOR_GOOD)
        return
    undated = stamps.lost(len(stamps.checkpoints))
    redated = set[Place]().union(*map(stamps.lost, stamps.first_to_reach())) - undated
    if undated:
        yield f"No stamp would date {text.count(len(undated), 'other event')} any more."
    if redated:
        yield f"Only a later stamp would date {text.count(len(redated), 'other event')}."
    if undated or redated:
        yield FOR_GOOD


class Stamps:
    """What the stamps of a tree's oldest checkpoints reach, with and without the `going` tails.

    Raises MnemaError without the witness package. No stamp is checked, so each is taken to be as
    old as the checkpoint that it is of.
    """

    def __init__(self, path: str, going: Collection[str]) -> None:
        self._stamped_events = operation("stamped-events")
        self.tree, self.going = signed_tree(path), going
        every = (one for own in self.tree.checkpoints.values() for one in own)
        self.checkpoints = sorted(every, key=self._time)

    def lost(self, count: int) -> set[Place]:
        """The staying events that the oldest `count` checkpoints' stamps would reach no more."""
        staying = {place for place in self._reached(count) if place[0] not in self.going}
        return staying - self._reached(count, without=self.going)

    def first_to_reach(self) -> set[int]:
        """For each end of a going tail, how many checkpoints it takes for a stamp to reach it."""
        ends = {(id, seq) for id in self.going for seq in (0, len(self.tree.entries[id]) - 1)}
        counts = range(len(self.checkpoints) + 1)

        @cache
        def reached(count: int) -> set[Place]:
            return ends & self._reached(count)

        def reaches(end: Place, count: int) -> bool:
            return end in reached(count)

        return {bisect_left(counts, True, key=partial(reaches, end)) for end in reached(counts[-1])}

    def _reached(self, count: int, without: Collection[str] = ()) -> set[Place]:
        entries = {tail: own for tail, own in self.tree.entries.items() if tail not in without}
        checkpoints = {tail: list[Checkpoint]() for tail in entries}
        for checkpoint in self.checkpoints[:count]:
            if checkpoint.tail in checkpoints:
                checkpoints[checkpoint.tail].append(checkpoint)
        reached: set[Place] = self._stamped_events(
            self.tree._replace(entries=entries, checkpoints=checkpoints)
        )
        return reached

    def _time(self, checkpoint: Checkpoint) -> str:
        return self.tree.entries[checkpoint.tail][checkpoint.events - 1].at


def _has_stamps(path: str) -> bool:
    tails = os.path.join(path, "tails")
    folders = path, *(os.path.join(tails, tail) for tail in files.names(tails))
    return any(files.names(os.path.join(folder, "witness")) for folder in folders)
