"""Finds the guards that lapsed when their decision was superseded without sight of them.

The opening imports this, so keep it light.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mnema.sdk import Item, Link, Project, Tree, queries, short, text, wording
from mnema_features.decisions import LIVE_STATES

if TYPE_CHECKING:
    from mnema.sdk import Entry

MAX_EFFECTS = 6


class Lapse(NamedTuple):
    """A superseded decision's lapsed guards. `successor` ends its chain, if a live one does."""

    item: Item
    guards: list[Link]
    successor: Item | None

    def message(self, project: Project) -> str:
        effects = [project.registry.effect(link.rel, link.target) for link in self.guards]
        said = "; ".join(effects[:MAX_EFFECTS])
        if len(effects) > MAX_EFFECTS:
            said += f"; and {len(effects) - MAX_EFFECTS} more"
        name = f"{wording.name(self.item)} {wording.quote(self.item.title, 80)}"
        return f"{name} no longer {said}: it was superseded without sight of that guard"

    @property
    def fix(self) -> str:
        import shlex

        # After a merge, two decisions often share a label.
        id = text.line(shlex.quote(short(self.item.id)))
        drop = f"or let it go with `mnema decision drop {id} --reason WHY`"
        if self.successor:
            label = wording.name(self.successor)
            return f"carry it to {label} with `mnema decision carry {id}`, {drop}"
        return f"give it to another decision with `mnema decision carry {id} --to NEW`, {drop}"


def find(project: Project) -> list[Lapse]:
    """The lapses that nobody has carried or dropped, oldest decision first."""
    unseen: dict[Item, list[Link]] = {}
    for tree in project.trees("public", "private"):
        for item in _suspects(project, tree):
            if item.accepted_by and "expired" not in item.flags:
                unseen.setdefault(item, []).extend(_unseen_guards(project, tree, item))
    found = []
    for item in sorted(unseen, key=lambda item: (item.at, item.id)):
        chain = _successors(project, item)
        held = {(link.rel, link.target) for each in chain for link in project.links(each.id)}
        if guards := [link for link in unseen[item] if (link.rel, link.target) not in held]:
            is_live = chain and chain[-1].state in LIVE_STATES
            found.append(Lapse(item, guards, chain[-1] if is_live else None))
    return found


def _suspects(project: Project, tree: Tree) -> list[Item]:
    """The superseded decisions that may have an unseen guard in a tree."""
    names = list(filter(project.registry.is_protected, tree.rels))
    found = queries.superseded_unawares(tree, names) if names else []
    if tree.scope == "private" and (ids := {link.subject for link in tree.links(rel=names)}):
        shared = (item for public in project.trees("public") for item in public.items(id=ids))
        found += [item for item in shared if item.superseded_by]
    return found


def _unseen_guards(project: Project, tree: Tree, item: Item) -> Iterator[Link]:
    """A decision's guards in a tree that crossed its superseding, each once."""
    moves = project.tree(item.scope).events.find(subject=item.id, kind="decision.transitioned")
    supersedings = [move for move in moves if move.payload.get("by")]
    events = tree.events.find(subject=item.id, kind=("knowledge.linked", "link.retracted"))
    by_guard: dict[tuple[str, str], list[Link]] = {}
    for link in tree.links(subject=item.id):
        if project.registry.is_protected(link.rel):
            by_guard.setdefault((link.rel, link.target), []).append(link)
    for guard, links in by_guard.items():
        own = [e for e in events if (e.payload["rel"], e.payload["target"]) == guard]
        standing = {(link.who, link.at) for link in links}
        made = [e for e in own if e.kind == "knowledge.linked" and (e.who, e.at) in standing]
        retractions = [e for e in own if e.kind == "link.retracted" and not e.which]
        if tree.scope == item.scope:
            lapsed = _crossed(tree, made, supersedings, retractions)
        else:
            lapsed = _out_of_sight(tree, made, supersedings, retractions)
        if lapsed:
            yield links[0]


def _crossed(
    tree: Tree, made: list["Entry"], supersedings: list["Entry"], retractions: list["Entry"]
) -> bool:
    """Whether a guard and the superseding were each written without the other in view.

    A retraction that had both in view settles it, even one that is not the guard's owner's.
    """
    sees = tree.events.sees
    if any(sees(move, link) for move in supersedings for link in made):
        return False
    settled = [one for one in retractions if any(sees(one, move) for move in supersedings)]
    return any(
        not any(sees(link, move) for move in supersedings)
        and not any(sees(one, link) for one in settled)
        for link in made
    )


def _out_of_sight(
    tree: Tree, made: list["Entry"], supersedings: list["Entry"], retractions: list["Entry"]
) -> bool:
    """Whether a private guard is on a public decision that another machine superseded."""
    if {link.signer for link in made} & {move.signer for move in supersedings}:
        return False
    return any(not any(tree.events.sees(one, link) for one in retractions) for link in made)


def _successors(project: Project, item: Item) -> list[Item]:
    """A decision's successor, that one's, and so on. Two branches can close a circle."""
    chain = {item.id: item}
    while (id := item.superseded_by) and id not in chain and (new := project.item(id, item.scope)):
        chain[id] = item = new
    return list(chain.values())[1:]
