"""Moves private decisions into the public tree, with their state, links and labels.

A copy has the decision's present text, and nothing of its history. The original is ended, and
linked to its copy.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from mnema.sdk import Item, Link, MnemaError, Project, Transaction, queries, rels, text
from mnema_features.decisions import GUARDS_SEEN, LIVE_STATES, SHARED_AS, carrying, drafts, pins
from mnema_features.mending import retiring

WHY = "Shared with the team"
# These speak of the private tree's own history, or of this person's sessions.
LEFT = {SHARED_AS, GUARDS_SEEN, pins.PINNED, pins.UNPINNED, rels.PROPOSES, rels.APPROVES}
LEFT |= {rels.EVALUATED, rels.SUPPRESSED}


def copies(project: Project) -> dict[str, Item]:
    """The public copy of each private decision that has one, by the original's id."""
    public = {item.id: item for item in project.tree("public").items(kind="decision")}
    links = project.tree("private").links(rel=SHARED_AS)
    return {link.subject: public[link.target] for link in links if link.target in public}


def unshared(project: Project) -> list[Item]:
    """The private decisions with no public copy.

    One whose copy was lost before it was committed is given in the state that it was shared in.
    """
    tree, shared = project.tree("private"), copies(project)
    shared_at = {(link.subject, link.at) for link in tree.links(rel=SHARED_AS)}
    once_shared, found = {id for id, _ in shared_at}, []
    for item in tree.items(kind="decision", order="number"):
        if item.id in once_shared:
            *_, last = tree.events.find(subject=item.id, kind="decision.transitioned")
            if (item.id, last.at) in shared_at:
                item = item._replace(state=last.payload["from"])
        if item.id not in shared:
            found.append(item)
    return found


@contextmanager
def naming(item: Item) -> Iterator[None]:
    """Say which entry a refusal is about."""
    try:
        yield
    except MnemaError as error:
        raise MnemaError(f"cannot share {item.label}: {error}") from None


class Handover:
    """One move of some decisions. `copies` also holds those of earlier moves."""

    def __init__(self, transaction: Transaction) -> None:
        self.transaction, self.project = transaction, transaction.project
        self.copies = copies(self.project)
        self.notes: list[str] = []

    def move(self, items: Sequence[Item]) -> None:
        """Add it all to the transaction. A decision that gets no copy is named in `notes`."""
        public = self.project.tree("public").items(kind="decision")
        twins = {_gist(item): item for item in public}
        items = [item for item in items if _gist(item) in twins or not self._is_disputed(item)]
        self.copies |= {item.id: twins[_gist(item)] for item in items if _gist(item) in twins}
        new = [item for item in items if item.id not in self.copies]
        for item, number in zip(new, self._numbers(new), strict=True):
            with naming(item):
                self.copies[item.id] = self._copy(item, number)
        pinned = pins.pinned(self.project)
        for item in items:
            if item in new or item.state in LIVE_STATES:
                with naming(item):
                    self._give_links(item)
            if item.id in pinned and item in new:
                self.transaction.link("public", self.copies[item.id].id, pins.PINNED, "1")
        for item in new:
            self.copies[item.id] = self._in_same_state(item)
        for item in items:
            self._end(item)

    def _is_disputed(self, item: Item) -> bool:
        """Whether the team has the same text in another state, which a copy should not settle."""
        texts = item.title, item.body, item.alternatives
        same = queries.same_decisions(self.project.tree("public"), *texts)
        if is_disputed := bool(same) and item.state in LIVE_STATES:
            theirs = f"{same[0].label} says the same, and is {same[0].state}"
            self.notes.append(f"{item.label} stays private: {theirs}.")
        return is_disputed

    def _numbers(self, items: Sequence[Item]) -> list[int]:
        """Each decision's own number where that is free, and else one after all the others."""
        taken = set(queries.decision_numbers(self.project.tree("public")))
        own = [pins.number((item.adr or "").removeprefix("ADR-")) for item in items]
        spare, given = count(max(0, *taken, *own, len(taken)) + 1), []
        for number in own:
            given.append(next(spare) if number in taken or not number else number)
            taken.add(number)
        return given

    def _copy(self, item: Item, number: int) -> Item:
        texts = item.title, item.body, item.alternatives
        copy = drafts.draft(self.transaction, "public", *texts, number, drafts.stated_rule(item))
        if item.which:
            self.transaction.credit(copy.id, item.which)
        return copy

    def _give_links(self, item: Item) -> None:
        for link in self.project.tree("private").links(subject=item.id):
            is_left = link.rel in LEFT or (link.rel == rels.REVIEWED and link.which)
            if not is_left and (public := self._made_public(item, link)):
                carrying.give(self.transaction, self.copies[item.id], public, "public")

    def _made_public(self, item: Item, link: Link) -> Link | None:
        """A link as the copy gets it. None if it names an entry that is not shared."""
        if link.target in self.copies:
            return link._replace(target=self.copies[link.target].id)
        if (other := self.project.item(link.target)) and other.scope in ("private", "global"):
            named = f"{text.line(link.rel)} {other.label}"
            self.notes.append(f"{item.label} goes without its link to what is not shared: {named}")
            return None
        return link

    def _in_same_state(self, item: Item) -> Item:
        copy = self.copies[item.id]
        if item.state == "rejected":
            return drafts.step(self.transaction, copy, "reject", WHY)
        if item.accepted_by and item.state != "proposed":
            copy = drafts.step(self.transaction, copy, "accept", WHY)
        if item.state in LIVE_STATES:
            return copy
        if successor := self.copies.get(item.superseded_by or ""):
            return drafts.step(self.transaction, copy, "supersede", WHY, by=successor.id)
        return retiring.add_retirement(self.transaction, copy, WHY)

    def _end(self, item: Item) -> None:
        held, copy = self.project.item(item.id, "private"), self.copies[item.id]
        if held and held.state in LIVE_STATES:
            retiring.add_retirement(self.transaction, held, f"{WHY} as {copy.label}")
        self.transaction.link("private", item.id, SHARED_AS, copy.id)


def _gist(item: Item) -> tuple[object, ...]:
    """What a decision has in common with a public one that stands for it already."""
    state = item.state if item.state in LIVE_STATES else "ended"
    return item.title, item.body, item.alternatives, item.rule, state
