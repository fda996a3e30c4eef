"""Which items a canary stands on."""

from mnema.sdk import Item, Link, Project, rels
from mnema.sdk.visibility import current
from mnema_features.canaries import CANARIES


def watched(project: Project, item: Item) -> bool:
    """Whether a person's canary stands on an item."""
    return any(each.id == item.id and not link.which for link, each in canaries(project))


def canaries(project: Project) -> list[tuple[Link, Item]]:
    """Each with the item that it stands on now, since it passes to a new version."""
    links = [e for tree in project.trees() for rel in CANARIES for e in tree.links(rel=rel)]
    items = (current(project, project.item(link.subject, link.scope)) for link in links)
    return [(link, _heir(project, item)) for link, item in zip(links, items, strict=True) if item]


def later(project: Project, skill: Item) -> list[Item]:
    """A skill's revisions and promoted copies, and theirs, nearest first."""
    found = [skill]
    for each in found:
        links = (e for t in project.trees() for e in t.links(target=each.id, rel=rels.REVISES))
        newer = (project.item(link.subject, link.scope) for link in links)
        found += [one for one in newer if one and one.kind == "skill" and one not in found]
    return found[1:]


def _heir(project: Project, item: Item) -> Item:
    retired = item.kind == "skill" and item.state in ("deprecated", "rejected")
    return next((each for each in later(project, item) if each.in_force), item) if retired else item
