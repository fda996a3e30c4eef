"""Lists what waits for a person's review."""

from typing import NamedTuple

from attrs import frozen

from mnema.sdk import NOTES, PENDING, Item, Project, moves, rels, visibility
from mnema.sdk.results import AboutItem
from mnema_features.mending.proposals import Proposal
from mnema_features.quarantine import causes
from mnema_features.recall.similarity import similar_decisions, similar_notes
from mnema_features.review import changes

MAX_DUPLICATES = 3


class Case(NamedTuple):
    """One thing to decide: an item, or a change to it that an agent proposed."""

    item: Item
    change: Proposal | None = None


@frozen
class ProposedChange(AboutItem):
    """A change that the agent `which` proposed. `fields` are the arguments of its `action`."""

    id: str
    action: str
    fields: dict[str, str]
    which: str | None


@frozen
class Waiting:
    """Quarantined text, proposals, what agents accepted or ended, and unread private notes.

    `quarantine` gives the first causes for each quarantined item, and `duplicates` the ids of the
    items that say much the same, each by its id. `changes` are agents' proposed changes.
    """

    waiting: list[Item]
    quarantine: dict[str, list[causes.Cause]]
    duplicates: dict[str, list[str]]
    changes: list[ProposedChange]


def cases(project: Project) -> list[Case]:
    """Everything that waits, in the order in which it is shown."""
    items = visibility.quarantined(project.require())
    trees = project.trees("public", "private")
    for tree in trees:
        items += tree.items(kind=("decision", "skill"), state=PENDING)
    for tree in trees:
        items += filter(is_unseen, tree.items(kind=("decision", "skill"), in_force=True))
        ended = tree.items(kind="decision", state=("superseded", "rejected", moves.RETIRED))
        items += (item for item in ended if ended_unseen(project, item))
    for tree in project.trees("private"):
        items += tree.items(kind=NOTES, state="active", without_flag="reviewed")
    proposed = [Case(change.item, change) for change in changes.waiting(project)]
    return proposed + [Case(item) for item in dict.fromkeys(items)]


def waiting_items(project: Project) -> Waiting:
    """Everything that waits, as data."""
    every = cases(project)
    items = [case.item for case in every if not case.change]
    tripped = (item for item in items if "quarantined" in item.flags)
    alike = {item.id: [other.id for other in duplicates(project, item)] for item in items}
    return Waiting(
        items,
        {item.id: causes.of_stored(project, item)[: causes.MAX_NAMED] for item in tripped},
        {id: others for id, others in alike.items() if others},
        [
            ProposedChange(item.id, change.action, change.fields, change.link.which, item=item)
            for item, change in every
            if change
        ],
    )


def is_unseen(item: Item) -> bool:
    """Whether an agent put an item in force, and no person has looked at it since."""
    return bool(item.in_force and item.accepted_by_agent and rels.REVIEWED not in item.flags)


def ended_unseen(project: Project, item: Item) -> bool:
    """Whether an agent ended what a person accepted, and no person has looked at it since."""
    if item.kind != "decision" or not item.accepted_by or item.accepted_by_agent:
        return False
    events = project.tree(item.scope).events
    own = events.of(item.id)
    looks = [e for e in own if e.payload.get("rel") == rels.REVIEWED and not e.which]
    moved = [entry for entry in own if entry.kind == "decision.transitioned"]
    return any(
        ending.which and not any(events.sees(look, ending) for look in looks)
        for ending in moves.standing_endings(moved, events.sees)
    )


def duplicates(project: Project, item: Item) -> list[Item]:
    """The standing items that say much the same as one."""
    if item.kind not in ("decision", *NOTES):
        return []
    similar = similar_notes if item.kind in NOTES else similar_decisions
    return similar(project, item)[:MAX_DUPLICATES]
