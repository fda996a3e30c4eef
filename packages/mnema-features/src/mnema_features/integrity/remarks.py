"""What the fold notices over a whole tree: skipped moves, divergences, colliding labels."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice

from mnema.model.fold import FAMILY, Remark, is_birth
from mnema.record.entry import REPAIR, Finding
from mnema.record.verify import Verification
from mnema.sdk import Entry, Fold, rels
from mnema_features.integrity import stranded

MAX_REMARKS = 200


class MemoryHistory:
    """The fold's `History`, over entries held in memory."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        citing = [entry for entry in entries if entry.after]
        cited = {hash for entry in citing for hash in entry.after}
        by_hash = {entry.hash: entry for entry in entries if entry.hash in cited}
        self.births = {
            entry.subject
            for entry in entries
            if entry.kind == "decision.transitioned" and entry.covered and is_birth(entry)
        }
        self.cites: dict[tuple[str, str], list[tuple[int, int]]] = {}
        for entry in citing:
            for other in filter(None, map(by_hash.get, entry.after)):
                self.cites.setdefault((entry.tail, other.tail), []).append((entry.seq, other.seq))

    def sees(self, entry: Entry, other: Entry) -> bool:
        if entry.tail == other.tail:
            return other.seq < entry.seq
        cites = self.cites.get((entry.tail, other.tail), ())
        return any(citing <= entry.seq and cited >= other.seq for citing, cited in cites)

    def born(self, decision: str) -> bool:
        return decision in self.births


def as_notes(found: Verification) -> Iterator[Finding]:
    """The first remarks on a tree, each at its line. A move of nothing comes with a way out."""
    first = list(islice(remarks(found.entries), MAX_REMARKS))
    unborn = {entry.subject for entry, code, _ in first if code == "not-born"}
    root = os.path.dirname(found.folder.path)
    pruned = stranded.find(root, found.entries, found.tails, unborn) if unborn else {}
    for entry, code, message in first:
        if code == "not-born" and (lost := pruned.get(entry.subject)):
            yield found.folder.at(entry, code, f"{message}, since {lost.cause}", lost.fix)
        else:
            yield found.folder.at(entry, code, message, REPAIR if code == "not-born" else "")


def remarks(entries: Sequence[Entry]) -> Iterator[Remark]:
    """The remarks on a tree's entries, in merged order. Unsigned ones count only as citations."""
    history, first = MemoryHistory(entries), dict[str, Entry]()
    subjects: dict[str, list[Entry]] = {}
    for entry in entries:
        family = FAMILY.get(entry.kind)
        relabels = family == "link" and entry.payload.get("rel") == rels.AMENDS["adr"]
        if (family in (None, "link", "channel") and not relabels) or not entry.covered:
            continue
        # Most subjects are a lone note, of which there is nothing to say.
        if first.setdefault(entry.subject, entry) is not entry:
            subjects.setdefault(entry.subject, [first[entry.subject]]).append(entry)
        elif family != "note":
            subjects[entry.subject] = [entry]
    labels: dict[str, str] = {}
    for subject, events in subjects.items():
        fold = Fold(events, history)
        yield from fold.remarks
        for label in (item.adr for item in fold.items if item.adr):
            if labels.setdefault(label, subject) != subject:
                yield Remark(
                    events[0], "label", f"two decisions are labelled {label}; use their ids"
                )
