"""Finds the items that canaries watch."""

from mnema.sdk import Item, Link, Project, rels, visibility
from mnema_features.canaries import CANARIES


def watched(project: Project, item: Item) -> bool:
    """Whether a person's canary watches an item."""
    return any(other.id == item.id and not link.which for link, other in canaries(project))


def canaries(project: Project) -> list[tuple[Link, Item]]:
    """Each canary with the item that it watches. When that is replaced, the canary moves on."""
    links = [link for tree in project.trees() for rel in CANARIES for link in tree.links(rel=rel)]
    found = []
    for link in links:
        item = visibility.current(project, project.item(link.subject, link.scope))
        if item and item.kind == "skill" and item.state in ("deprecated", "rejected"):
            item = next((newer for newer in later_versions(project, item) if newer.in_force), item)
        if item:
            found.append((link, item))
    return found


def later_versions(project: Project, skill: Item) -> list[Item]:
    """A skill's revisions and promoted copies, and theirs, nearest first."""
    found = [skill]
    for version in found:
        for tree in project.trees():
            for link in tree.links(target=version.id, rel=rels.REVISES):
                newer = project.item(link.subject, link.scope)
                if newer and newer.kind == "skill" and newer not in found:
                    found.append(newer)
    return found[1:]
