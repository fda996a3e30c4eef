"""Finds the tails that are intact, but whose key, enrolment or record is not in the tree.

git leaves such gaps when it carries one commit without another. The tree then fails to verify, and
a reader treats those tails as if they were unsigned.
"""

from collections.abc import Iterable, Mapping, Sequence

from mnema.record import kinds
from mnema.record.entry import REPAIR, SET_ASIDE, Entry, Finding
from mnema.record.folder import TreeFolder
from mnema.record.naming import RELINK, TailEnd, naming
from mnema.record.roster import Roster


class Gaps:
    """The checks across tails, given their entries in merged order.

    `tails` has each tail that they refuse, with the reason, and `breaks` the reasons to report.
    """

    def __init__(
        self, folder: TreeFolder, ends: Mapping[str, TailEnd], entries: Sequence[Entry]
    ) -> None:
        self.roster = Roster(folder.keys)
        self.tails = missing_keys(folder, ends)
        for entry in entries:
            if (why := self.roster.admit(entry)) and entry.tail not in self.tails:
                barred = self.roster.shut_out(entry.signer) or entry.signer in self.roster.agents
                fix = SET_ASIDE if barred else REPAIR
                self.tails[entry.tail] = folder.at(entry, "enrolment", why, fix)
        identities = [e for e in entries if e.kind in kinds.IDENTITY or e.kind == RELINK]
        self.naming = naming(ends, identities)
        self.breaks = [*self.tails.values(), *self.naming.breaks]
        for fault in self.naming.breaks:
            relinking = [fault.file.removeprefix("tails/")] if fault.code == "relink" else []
            for tail in relinking or self._strays(ends):
                self.tails.setdefault(tail, fault)
        if self.tails:
            # A tail that is left out may have enrolled the key of another.
            rest = {tail: end for tail, end in ends.items() if tail not in self.tails}
            self.tails |= Gaps(folder, rest, [e for e in entries if e.tail in rest]).tails

    def _strays(self, ends: Mapping[str, TailEnd]) -> list[str]:
        """The tails outside the record that holds the most events."""
        sizes = dict.fromkeys(sorted(self.naming.names.values()), 0)
        for tail, name in self.naming.names.items():
            sizes[name] += 0 if tail in self.tails else ends[tail].size
        largest = max(sizes, key=sizes.__getitem__)
        return [tail for tail, name in self.naming.names.items() if name != largest]


def missing_keys(folder: TreeFolder, tails: Iterable[str]) -> dict[str, Finding]:
    """A finding for each of these tails whose key is not in the tree."""
    message = "the tail's key, keys/{}.pub, is missing"
    return {
        tail: Finding("key", message.format(tail[:64]), f"tails/{tail}", 0, REPAIR)
        for tail in tails
        if tail[:64] not in folder.keys
    }
