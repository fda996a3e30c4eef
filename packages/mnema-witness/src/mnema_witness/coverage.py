"""Which events a checkpoint vouches for: those before it, and all that they cite. No I/O."""

from mnema.sdk.checkpoints import Checkpoint, SignedTree


class Coverage:
    """The events of a tree that the checkpoints added so far vouch for.

    `covered` counts them in each tail, from its start, and `events` in all.
    """

    def __init__(self, tree: SignedTree) -> None:
        self.entries = tree.entries
        self.events = 0
        self.covered = dict.fromkeys(tree.entries, 0)
        everything = [entry for own in tree.entries.values() for entry in own]
        cited = {hash for entry in everything for hash in entry.after}
        self._cited = {entry.hash: entry for entry in everything if entry.hash in cited}

    def add(self, checkpoint: Checkpoint) -> None:
        waiting = [(checkpoint.tail, checkpoint.events)]
        while waiting:
            tail, end = waiting.pop()
            for entry in self.entries[tail][self.covered[tail] : end]:
                self.covered[tail] += 1
                self.events += 1
                cited = filter(None, map(self._cited.get, entry.after))
                waiting += ((other.tail, other.seq + 1) for other in cited)

    def covers(self, checkpoint: Checkpoint) -> bool:
        return self.covered[checkpoint.tail] >= checkpoint.events

    def is_cited(self, checkpoint: Checkpoint) -> bool:
        """Whether any event cites the last one that a checkpoint signs."""
        return self.entries[checkpoint.tail][checkpoint.events - 1].hash in self._cited
