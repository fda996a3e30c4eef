"""Which items may be put before a model unasked."""

from mnema.index.schema import QUARANTINED
from mnema.model.items import CANARIES, NOTES, REPLACES, REVISES, Item, Link
from mnema.project.trees import Project

SILENCING = ("suppressed", "expired", "not-yet-valid")
LONGEST_CHAIN = 100


def recalled(item: Item, raw: bool = False) -> bool:
    """With `raw`, quarantine is overlooked."""
    if item.flags and any(flag in item.flags for flag in SILENCING + ("quarantined",) * (not raw)):
        return False
    return item.state == "active" if item.kind in NOTES else item.in_force


def quarantined(project: Project) -> list[Item]:
    where = f"{QUARANTINED} AND +state NOT IN ('retracted', 'rejected', 'superseded', 'deprecated')"
    return [item for tree in project.trees() for item in tree.items(where)]


def current(project: Project, item: Item | None) -> Item | None:
    """The note that replaced a note, at the end of the chain; else the item itself."""
    for _ in range(LONGEST_CHAIN):
        if not item or item.state != "retracted":
            break
        links = [
            e
            for tree in project.trees()
            for e in tree.links("target = ? AND +rel = ?", item.id, REPLACES)
        ]
        # In its own tree, only the note's owner says what replaced it.
        own = [each for each in links if each.who == item.who or each.scope != item.scope]
        if not own:
            break
        item = project.item(own[-1].subject, own[-1].scope)
    return item


def watched(project: Project, item: Item) -> bool:
    """Whether a person's canary stands on an item."""
    return any(each.id == item.id and not link.which for link, each in canaries(project))


def canaries(project: Project) -> list[tuple[Link, Item]]:
    """Each with the item that it stands on now, since it passes to a new version."""
    links = [e for tree in project.trees() for rel in CANARIES for e in tree.links("rel = ?", rel)]
    items = (current(project, project.item(link.subject, link.scope)) for link in links)
    return [(link, _heir(project, item)) for link, item in zip(links, items, strict=True) if item]


def later(project: Project, skill: Item) -> list[Item]:
    """A skill's revisions and promoted copies, and theirs, nearest first."""
    found = [skill]
    for each in found:
        links = (
            e for t in project.trees() for e in t.links("target = ? AND +rel = ?", each.id, REVISES)
        )
        newer = (project.item(link.subject, link.scope) for link in links)
        found += [one for one in newer if one and one.kind == "skill" and one not in found]
    return found[1:]


def _heir(project: Project, item: Item) -> Item:
    retired = item.kind == "skill" and item.state in ("deprecated", "rejected")
    return next((each for each in later(project, item) if each.in_force), item) if retired else item
