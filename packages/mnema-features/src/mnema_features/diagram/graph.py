"""The boxes and arrows of a diagram, read from one tree.

A diagram gets pasted elsewhere, so that of a public decision holds nothing of the private tree.
"""

from collections.abc import Iterator
from itertools import groupby, pairwise

from attrs import frozen

from mnema.sdk import Entry, Fold, Item, Link, Project, Tree, moves, rels, text
from mnema_features.links.stored import without_twins

DONE = {"create": "recorded", "restore": "restored", "reopen": "restored as proposed"}
AMENDED = {rel: rel.removeprefix("amends-") for rel in rels.AMENDS.values()}


@frozen
class Box:
    """A box. `kind` is "step" for an event, "rule" for a rule, or else the kind of an entry."""

    key: str
    kind: str
    lines: list[str]
    id: str | None = None
    state: str | None = None


@frozen
class Arrow:
    """An arrow between the boxes with these keys."""

    source: str
    target: str
    label: str


class Graph:
    """A diagram as it is gathered."""

    def __init__(self, project: Project, tree: Tree) -> None:
        self.project, self.tree = project, tree
        self.boxes: dict[str, Box] = {}
        self.arrows: dict[Arrow, None] = {}

    def add_all(self) -> None:
        """Every decision, with the arrows between them."""
        decisions = {item.id: item for item in self.tree.items(kind="decision", order="number")}
        for item in decisions.values():
            self._entry(item)
        for item in decisions.values():
            if successor := decisions.get(item.superseded_by or ""):
                self._arrow(self._entry(item), self._entry(successor), "superseded by")
            for link in self.tree.links(subject=item.id):
                if link.target in decisions and self._relates(link):
                    self._arrow(self._entry(item), self._entry(decisions[link.target]), link.rel)

    def add_decision(self, item: Item) -> None:
        """One decision, with its history, its line of succession, its rules and its links."""
        key = self._entry(item)
        steps = [self._box("step", lines) for lines in self._history(item)]
        for earlier, later in pairwise(steps):
            self._arrow(earlier, later, "")
        if steps:
            self._arrow(key, steps[0], "history")
        self._add_succession(item)
        for link in without_twins(self.tree.links(subject=item.id)):
            if self.project.registry.relation(link.rel).verdict != "none" or rels.is_guard(
                link.rel
            ):
                effect = self.project.registry.effect(link.rel, link.target)
                label = "rule" if item.in_force else "rule, not in force"
                self._arrow(key, self._box("rule", [text.line(effect, 120)], effect), label)
            elif self._relates(link):
                other = self.tree.item(link.target)
                named = [text.line(link.target, 80)]
                end = self._entry(other) if other else self._box("text", named, link.target)
                self._arrow(key, end, link.rel)
        for link in self.tree.links(target=item.id):
            if self._relates(link) and (other := self.tree.item(link.subject)):
                self._arrow(self._entry(other), key, link.rel)

    def _add_succession(self, item: Item) -> None:
        queue, seen = [item], {item.id}
        for one in queue:
            pairs = [(old, one) for old in self.tree.items(superseded_by=one.id)]
            if one.superseded_by and (successor := self.tree.item(one.superseded_by)):
                pairs.append((one, successor))
            for old, new in pairs:
                self._arrow(self._entry(old), self._entry(new), "superseded by")
                queue += [other for other in (old, new) if other.id not in seen]
                seen |= {old.id, new.id}

    def _history(self, item: Item) -> Iterator[list[str]]:
        """What happened to a decision, less the events that the fold skipped."""
        entries = self.tree.events.of(item.id)
        fold = Fold(entries, self.tree.events)
        counted = {entry.hash for entry in fold.applied + fold.amendments}
        happened = (entry for entry in entries if entry.hash in counted)
        # One act may amend several fields.
        for _, act in groupby(happened, lambda e: (e.at, e.who, e.payload.get("action"))):
            first, *rest = act
            by = f" by agent {text.line(first.which, 40)}" if first.which else ""
            yield [self._step(first, rest), f"{first.at[:10]}{by}"]

    def _step(self, entry: Entry, same_act: list[Entry]) -> str:
        get = entry.payload.get
        if entry.kind == "knowledge.linked":
            payloads = (one.payload for one in (entry, *same_act))
            fields = [AMENDED.get(payload["rel"]) or payload["target"] for payload in payloads]
            return "renumbered" if fields == ["label"] else f"amended {', '.join(fields)}"
        if get("by") == moves.stand_in(entry.subject):
            return "retired"
        if get("by") and (successor := self.tree.item(entry.payload["by"])):
            return f"superseded by {text.line(successor.label, 40)}"
        return DONE.get(entry.payload["action"]) or str(get("to"))

    def _relates(self, link: Link) -> bool:
        """Whether a link relates two things, rather than being a cue or our own bookkeeping."""
        relation = self.project.registry.relation(link.rel)
        return relation.target == "entry" and not relation.managed_by

    def _entry(self, item: Item) -> str:
        if item.id not in self.boxes:
            name = item.label if item.adr else f"{item.kind} {item.label}"
            lines = [text.line(f"{name} ({item.state})", 60), text.line(item.headline, 80)]
            self.boxes[item.id] = Box(f"n{len(self.boxes)}", item.kind, lines, item.id, item.state)
        return self.boxes[item.id].key

    def _box(self, kind: str, lines: list[str], same_as: str = "") -> str:
        box = Box(f"n{len(self.boxes)}", kind, lines)
        return self.boxes.setdefault(f"{kind} {same_as or box.key}", box).key

    def _arrow(self, source: str, target: str, label: str) -> None:
        self.arrows[Arrow(source, target, text.line(label, 40))] = None
