"""Finds the guards that stopped binding though nobody chose that.

The opening imports this, so keep it light.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mnema.sdk import Item, Link, Project, Tree, moves, queries, rels, short, text, wording
from mnema_features.decisions import GUARDS_LIFTED, GUARDS_SEEN, LIVE_STATES

if TYPE_CHECKING:
    from mnema.sdk import Entry

MAX_EFFECTS = 6
UNSEEN = "it was {} without sight of that guard"
CROSSED = "one branch accepted it while another ended it"
STRANDED = "it is superseded by a decision that is not accepted here"


class Lapse(NamedTuple):
    """An ended decision's lapsed guards. `successor` ends its chain, if a live one does."""

    item: Item
    guards: list[Link]
    successor: Item | None
    cause: str

    def message(self, project: Project) -> str:
        effects = [project.registry.effect(link.rel, link.target) for link in self.guards]
        said = "; ".join(effects[:MAX_EFFECTS])
        if len(effects) > MAX_EFFECTS:
            said += f"; and {len(effects) - MAX_EFFECTS} more"
        name = f"{wording.name(self.item)} {wording.quote(self.item.title, 80)}"
        return f"{name} no longer {said}: {self.cause.format(self.item.state)}"

    @property
    def fix(self) -> str:
        id = _typed_id(self.item)
        drop = f"or let it go with `mnema decision drop {id} --reason WHY`"
        if not self.successor:
            drop = f"bring it back with `mnema decision restore {id} --reason WHY`, {drop}"
            return f"give it to another decision with `mnema decision carry {id} --to NEW`, {drop}"
        label = wording.name(self.successor)
        if self.cause == STRANDED:
            accept = f"mnema decision accept {_typed_id(self.successor)} --note WHY"
            return f"accept {label} with `{accept}`, {drop}"
        return f"carry it to {label} with `mnema decision carry {id}`, {drop}"


def find(project: Project) -> list[Lapse]:
    """The lapses that nobody has carried or dropped, oldest decision first."""
    found: dict[Item, Lapse] = {}
    for tree in project.trees("public", "private"):
        for item in _suspects(project, tree):
            if lapse := _lapse(project, tree, item):
                earlier = found.get(item)
                found[item] = (
                    earlier._replace(guards=earlier.guards + lapse.guards) if earlier else lapse
                )
    return [found[item] for item in sorted(found, key=lambda item: (item.at, item.id))]


def _suspects(project: Project, tree: Tree) -> set[Item]:
    """The decisions, once accepted and now ended, that may have a lapsed guard in a tree."""
    if not (names := list(filter(project.registry.is_protected, tree.rels))):
        return set()
    found = {*queries.superseded_unawares(tree, names), *queries.superseded_by_unaccepted(tree)}
    found.update(queries.diverged(tree), queries.retired_with_links(tree, names))
    if tree.scope == "private" and (ids := {link.subject for link in tree.links(rel=names)}):
        found.update(item for public in project.trees("public") for item in public.items(id=ids))
    return {
        item
        for item in found
        if item.kind == "decision" and item.accepted_by and "expired" not in item.flags
        if item.superseded_by
        or item.state == moves.RETIRED
        or (item.diverged and not item.in_force)
    }


def _lapse(project: Project, tree: Tree, item: Item) -> Lapse | None:
    """What has lapsed of a decision's guards in one tree."""
    history, chain = History(project, tree, item), _successors(project, item)
    held = {(link.rel, link.target) for each in chain for link in project.links(each.id)}
    if not history.ended_with_acceptance_in_view():
        cause = CROSSED
    elif chain and not any(each.accepted_by for each in chain) and not history.marks(GUARDS_LIFTED):
        cause, held = STRANDED, set()
    else:
        cause = UNSEEN
    guards = [
        links[0]
        for guard, links in _guards(project, tree, item).items()
        if guard not in held and history.is_unsettled(links, excused_if_seen=cause == UNSEEN)
    ]
    is_live = chain and chain[-1].state in LIVE_STATES
    return Lapse(item, guards, chain[-1] if is_live else None, cause) if guards else None


class History:
    """A decision's moves, and its links in one tree. Tells what each was written in view of."""

    def __init__(self, project: Project, tree: Tree, item: Item) -> None:
        self.tree, self.item, self.own = tree, item, project.tree(item.scope).events
        own = self.own.find(subject=item.id, kind="decision.transitioned")
        self.accepts = [move for move in own if move.payload["to"] == "accepted"]
        self.endings = moves.standing_endings(own, self.own.sees)
        self.events = tree.events.find(subject=item.id, kind=("knowledge.linked", "link.retracted"))

    def ended_with_acceptance_in_view(self) -> bool:
        if not self.item.diverged:
            return True
        return any(self.own.sees(end, accept) for end in self.endings for accept in self.accepts)

    def marks(self, rel: str) -> list["Entry"]:
        """The links of a relation from the decision to its successor that a person made."""
        successor = self.item.superseded_by or moves.stand_in(self.item.id)
        return [e for e in self._of("knowledge.linked", rel, successor) if not e.which]

    def is_unsettled(self, links: list[Link], excused_if_seen: bool) -> bool:
        """Whether nobody has let a guard go.

        A person's retraction settles it, even one that is not its owner's. With `excused_if_seen`,
        so does an ending that had it in view.
        """
        sees, guard = self.tree.events.sees, (links[0].rel, links[0].target)
        standing = {(link.who, link.at) for link in links}
        made = [e for e in self._of("knowledge.linked", *guard) if (e.who, e.at) in standing]
        settling = [e for e in self._of("link.retracted", *guard) if not e.which]
        if self.tree.scope != self.item.scope:
            if excused_if_seen:
                settling += self.marks(GUARDS_SEEN) + self.marks(GUARDS_LIFTED)
        elif excused_if_seen and any(sees(end, link) for end in self.endings for link in made):
            return False
        else:
            made = [link for link in made if not any(sees(link, end) for end in self.endings)]
            settling = [one for one in settling if any(sees(one, end) for end in self.endings)]
        return any(not any(sees(one, link) for one in settling) for link in made)

    def _of(self, kind: str, rel: str, target: str | None) -> Iterator["Entry"]:
        wanted = kind, rel, target
        return (e for e in self.events if (e.kind, e.payload["rel"], e.payload["target"]) == wanted)


def _guards(project: Project, tree: Tree, item: Item) -> dict[tuple[str, str], list[Link]]:
    """A decision's guards in a tree, and the other protected rules that a person gave it."""
    found: dict[tuple[str, str], list[Link]] = {}
    for link in tree.links(subject=item.id):
        if project.registry.is_protected(link.rel) and (rels.is_guard(link.rel) or not link.which):
            found.setdefault((link.rel, link.target), []).append(link)
    return found


def _successors(project: Project, item: Item) -> list[Item]:
    """A decision's successor, that one's, and so on. Two branches can close a circle."""
    chain = {item.id: item}
    while (id := item.superseded_by) and id not in chain and (new := project.item(id, item.scope)):
        chain[id] = item = new
    return list(chain.values())[1:]


def _typed_id(item: Item) -> str:
    """A decision's id for a command. After a merge, two decisions often share a label."""
    import shlex

    return text.line(shlex.quote(short(item.id)))
