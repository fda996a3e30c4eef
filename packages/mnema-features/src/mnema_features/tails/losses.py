"""What a tree would lose with some of its tails, and why it could not do without them."""

from collections.abc import Collection, Iterator, Sequence

from mnema.model.fold import TEXTS
from mnema.record import kinds, layout, order
from mnema.record.roster import Roster
from mnema.record.verify import Verification
from mnema.sdk import NOTES, Entry, Fold, Item, Link, Project, text, wording
from mnema_features.integrity.mender import tail_of
from mnema_features.integrity.reissue import PRUNED
from mnema_features.integrity.remarks import MemoryHistory
from mnema_features.keys import linked
from mnema_features.tails.listing import SHORT, by_tail

BIRTHS = (*TEXTS, "memory.captured", "observation.recorded", "run.started")
MAX_TAILS_NAMED = 20


class State:
    """What some entries add up to, for some of their subjects."""

    def __init__(self, entries: Sequence[Entry], subjects: Collection[str]) -> None:
        history, own = MemoryHistory(entries), {id: list[Entry]() for id in subjects}
        self.roster = Roster(None)
        for entry in entries:
            if entry.kind in kinds.IDENTITY:
                self.roster.admit(entry)
            elif entry.subject in own:
                own[entry.subject].append(entry)
        folds = {subject: Fold(events, history) for subject, events in own.items()}
        self.items = {item.id: item for fold in folds.values() for item in fold.items}
        self.links = {_key(link) for fold in folds.values() for link in fold.links}
        self.switches = {subject: fold.switch for subject, fold in folds.items()}
        self.members = {(who, key) for who, keys in self.roster.sets.items() for key in keys}


class Losses:
    """Compares a tree with what it would be without some tails. `entries` are all of its own."""

    def __init__(
        self, project: Project, scope: str, entries: Sequence[Entry], tails: Collection[str]
    ) -> None:
        self.project, self.scope, self.tails = project, scope, tails
        self.going = [entry for entry in entries if entry.tail in tails]
        staying = [own for tail, own in by_tail(entries).items() if tail not in tails]
        self.staying = list(order.merged(staying))
        subjects = {entry.subject for entry in self.going}
        # A citation can put an event after a later one, and only while what it cites is there.
        was = (entry for entry in entries if entry.tail not in tails)
        pairs = zip(was, self.staying, strict=True)
        subjects |= {new.subject for old, new in pairs if old is not new}
        # A decision is superseded only while its successor is there.
        subjects |= {one.subject for one in self.staying if one.payload.get("by") in subjects}
        self.before, self.after = State(entries, subjects), State(self.staying, subjects)

    def entries(self) -> Iterator[str]:
        """The decisions, skills and tasks that go or change, and the notes that return."""
        for id, old in sorted(self.before.items.items(), key=lambda pair: (pair[1].at, pair[0])):
            new = self.after.items.get(id)
            if not new and old.kind not in (*NOTES, "run"):
                yield f"{self._name(old)} goes. It is {old.state}."
            elif new and (new.state, new.in_force) != (old.state, old.in_force):
                yield f"{self._name(old)} is {old.state}, and would be {new.state} again."
            elif new and new != old:
                yield f"{self._name(old)} loses a change that was made to it."
        notes = [item for item in self.before.items.values() if item.kind in NOTES]
        if gone := sum(item.id not in self.after.items for item in notes):
            yield f"{text.count(gone, 'note')} {'goes' if gone == 1 else 'go'}."

    def guards(self) -> Iterator[str]:
        """The guards that stop binding or bind again, and the switches that change."""
        old, new = self._guards(self.before), self._guards(self.after)
        for these, those, verb in ((old, new, "no longer"), (new, old, "again")):
            for id, rel, target in sorted(these - those):
                item = self.before.items.get(id) or self.project.item(id)
                assert item
                yield f"{self._name(item)} {verb} {self.project.registry.effect(rel, target)}."
        for channel, on in sorted(self.before.switches.items()):
            if on != (now := self.after.switches[channel]):
                state = {True: "on", False: "off", None: "at its default"}[now]
                yield f"The switch {text.line(channel, 60)} would be {state}."

    def keys(self) -> Iterator[str]:
        """The keys that lose their enrolment, or a tie to an SSH key."""
        for who, key in sorted(self.before.members - self.after.members):
            yield (
                f"The key {key[:12]} is no longer enrolled for {who[:17]}, so what it has signed "
                "on another branch would not verify here."
            )
        for key in sorted(self.before.roster.checkers - self.after.roster.checkers):
            yield f"The key {key[:12]} is no longer a checker."
        for key, ssh_key in sorted(_ties(self.going) - _ties(self.staying)):
            yield (
                f"The key {key[:12]} is no longer tied to the SSH key {ssh_key}, so it may not "
                "count as a listed person's until its owner runs `mnema key ssh` again."
            )

    def obstacles(self) -> Iterator[str]:
        """Why the record cannot do without the tails."""
        if not self.staying:
            yield "No tail would be left; `mnema uninstall --purge` removes a whole record."
            return
        yield from self._breaks()
        readmitted = {key for _, key in self.after.members - self.before.members}
        retired = self.before.roster.retired - self.after.roster.retired
        for key in sorted(readmitted | (retired & self.after.roster.checkers)):
            yield f"The key {key[:12]} was revoked or retired there, and could sign again."
        born = {entry.subject for entry in self.going if entry.kind in BIRTHS}
        born -= {entry.subject for entry in self.staying if entry.kind in BIRTHS}
        if stranded := [entry for entry in self.staying if entry.subject in born]:
            first = self.before.items.get(stranded[0].subject)
            example = f", such as {self._name(first)}" if first else ""
            yield (
                f"Other tails act on what would go{example}. "
                f"They would have to be pruned too: {_named({entry.tail for entry in stranded})}"
            )

    def _breaks(self) -> Iterator[str]:
        path = self.project.paths[self.scope]
        listing = layout.listing(path)
        for tail in self.tails:
            del listing[f"tails/{tail}"], listing[""][f"tails/{tail}"]
        found = Verification(path, listing)
        if needy := {tail_of(fault.file) for fault in found.breaks if fault.code == "enrolment"}:
            yield f"Other tails need an enrolment that would go: {_named(needy)}"
        if others := [fault for fault in found.breaks if fault.code != "enrolment"]:
            yield f"The record would not verify: {others[0].message}."

    def _guards(self, state: State) -> set[tuple[str, str, str]]:
        """The subject, relation and target of each protected rule that is in force in a state."""
        found = set()
        for id, rel, target in state.links:
            # A link may be in another tree than its decision.
            item = state.items.get(id) if id in self.before.items else self.project.item(id)
            if item and item.in_force and self.project.registry.is_protected(rel):
                found.add((id, rel, target))
        return found

    def _name(self, item: Item) -> str:
        """An item's label and title as the project serves them, with quarantine applied."""
        return wording.named(self.project.item(item.id, self.scope) or item)


def earlier_prunes(
    entries: Sequence[Entry], going: Collection[str], present: Collection[str]
) -> list[Entry]:
    """The `tail.pruned` events in the going tails, but for those of a prune that was undone."""
    marks = (entry for entry in entries if entry.kind == PRUNED and entry.tail in going)
    return [mark for mark in marks if mark.payload["tail"] not in present]


def _key(link: Link) -> tuple[str, str, str]:
    return link.subject, link.rel, link.target


def _ties(entries: Sequence[Entry]) -> set[tuple[str, str]]:
    """Each mnema key that some entries tie to an SSH key, with the latter's fingerprint."""
    accounts = (entry for entry in entries if entry.kind == linked.KIND)
    return {
        (entry.signer, text.line(entry.payload["account"].partition(" ")[0], 60))
        for entry in accounts
        if entry.payload["service"] == linked.SSH
    }


def _named(tails: Collection[str]) -> str:
    ends = sorted(tail[-SHORT:] for tail in tails)
    more = f" and {len(ends) - MAX_TAILS_NAMED:,} more" if len(ends) > MAX_TAILS_NAMED else ""
    return " ".join(ends[:MAX_TAILS_NAMED]) + more
