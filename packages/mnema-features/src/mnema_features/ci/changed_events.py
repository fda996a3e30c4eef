"""The events that a change adds to the public record, and those that it takes out."""

from collections.abc import Iterable
from functools import cached_property

from mnema.sdk import Entry
from mnema_features.ci.snapshots import Snapshot

PRUNED = "tail.pruned"


class ChangedEvents:
    """Compares two states of a record. `new` and `removed` hold events by their subject."""

    def __init__(self, before: Snapshot, after: Snapshot) -> None:
        self.before, self.after = before, after
        self._old_sizes, self._new_sizes = before.tail_sizes(), after.tail_sizes()
        self.new = _beyond(after, self._new_sizes, self._old_sizes)
        self.removed = _beyond(before, self._old_sizes, self._new_sizes)

    def is_new(self, entry: Entry) -> bool:
        return entry in self.new.get(entry.subject, ())

    def is_back(self, entry: Entry) -> bool:
        """Whether an event comes with a tail that was pruned, and has been copied back."""
        return self.is_new(entry) and entry.tail in self._pruned_before

    def marks(self, removed: Iterable[Entry]) -> list[Entry] | None:
        """The new `tail.pruned` events that took these events out. None if one went without."""
        tails = {entry.tail for entry in removed}
        found = [mark for mark in self._marks if mark.payload["tail"] in tails]
        return found if tails == {mark.payload["tail"] for mark in found} else None

    def reordering(self, subject: str) -> list[Entry]:
        """Every removed event, if a subject's other events are in another order without them."""
        if not self.removed:
            return []
        old, new = (one.tree("public").events.of(subject) for one in (self.before, self.after))
        both = {entry.hash for entry in old} & {entry.hash for entry in new}
        if [e.hash for e in old if e.hash in both] == [e.hash for e in new if e.hash in both]:
            return []
        return [entry for entries in self.removed.values() for entry in entries]

    @cached_property
    def _marks(self) -> list[Entry]:
        return [entry for own in self.new.values() for entry in own if entry.kind == PRUNED]

    @cached_property
    def _pruned_before(self) -> set[str]:
        marks = self.before.tree("public").events.find(kind=PRUNED)
        return {mark.payload["tail"] for mark in marks} - self._old_sizes.keys()


def _beyond(
    snapshot: Snapshot, sizes: dict[str, int], others: dict[str, int]
) -> dict[str, list[Entry]]:
    """The events of a snapshot that lie beyond the other one's end of each tail."""
    found: dict[str, list[Entry]] = {}
    for tail, size in sizes.items():
        if (start := others.get(tail, 0)) < size:
            for entry in snapshot.tree("public").events.find(tail=tail, from_seq=start):
                found.setdefault(entry.subject, []).append(entry)
    return found
