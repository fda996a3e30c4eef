"""Closes the gaps that no earlier version of a file can: by founding again, or by reissuing."""

import os
import time
from collections.abc import Callable, Collection, Iterable

from mnema.record import hashes
from mnema.record.entry import SET_ASIDE
from mnema.record.verify import Verification
from mnema.sdk import Entry, places, text
from mnema_features.integrity import reissue
from mnema_features.integrity.own_keys import OwnKeys

# Is told what would be reissued and why, and says whether to go on.
Consent = Callable[[str], bool]

QUESTION = (
    "Nothing here can make {} verify. Their events can be signed anew, under a new key wherever "
    "their author's is not on this machine. If the author can run this command, that keeps theirs."
)


class GapCloser:
    """Works on one tree. `reissued` lists the tails that it has replaced."""

    def __init__(self, tree: str, saved: str, consent: Consent, reason: str) -> None:
        self.tree, self.saved, self.consent, self.reason = tree, saved, consent, reason
        self.keys = OwnKeys()
        self.reissued: list[str] = []
        self._agreed: bool | None = None

    def found_again(self, found: Verification) -> bool:
        """Found anew each key of ours whose own founding is missing. True if there was one."""
        firsts: dict[str, Entry] = {}
        for tail, gap in found.gaps.items():
            if gap.code == "enrolment" and gap.fix != SET_ASIDE and tail in found.names:
                for entry in found.tails[tail]:
                    is_founder = entry.who == hashes.anchor(entry.signer)
                    if is_founder and entry.signer in self.keys:
                        firsts[entry.signer] = min(
                            firsts.get(entry.signer, entry), entry, key=_time
                        )
        for key, first in firsts.items():
            reissue.found(self.tree, found.names[first.tail], self.keys[key], first.at)
        return bool(firsts)

    def close(self, found: Verification) -> None:
        """Close the gaps in a tree that holds one record."""
        if self.found_again(found):
            found = Verification(self.tree)
        names = {name for tail, name in found.names.items() if found.tails[tail]}
        if len(names) < 2 and (tails := self.reissuable(found, found.gaps)):
            self.reissue(tails, min(names, default=hashes.record_name(tails[0])))

    @staticmethod
    def reissuable(found: Verification, tails: Iterable[str]) -> list[str]:
        """The tails that hold no event which is unsigned, or signed by a key that was barred."""
        barred = {tail for tail, gap in found.gaps.items() if gap.fix == SET_ASIDE}
        signed = (tail for tail in tails if all(entry.covered for entry in found.tails[tail]))
        return [tail for tail in signed if tail not in barred]

    def reissue(self, tails: Collection[str], name: str) -> None:
        """Reissue some tails into a record, if the person agrees. They are asked only once."""
        if tails and self._agreed is None:
            self._agreed = self.consent(QUESTION.format(text.count(len(tails), "tail")))
        if not (tails and self._agreed):
            return
        entries = {tail: reissue.readable_entries(self.tree, tail) for tail in tails}
        reissue.Reissuer(self.tree, name, self.keys, self.saved, self.reason).reissue(entries)
        self.reissued += sorted(tails)


def saved_folder() -> str:
    """A new folder in the mnema home, for the files as they were before a repair."""
    return places.home("repairs", time.strftime("%Y%m%d-%H%M%S-") + os.urandom(2).hex())


def _time(entry: Entry) -> str:
    return entry.at
