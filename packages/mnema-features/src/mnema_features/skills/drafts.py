"""Adds new skills to a transaction, and follows a skill back to its earlier versions."""

from collections.abc import Sequence

from mnema.sdk import Item, Project, Transaction, moves, new_id, rels
from mnema_features.canaries import watching
from mnema_features.recall import CUES
from mnema_features.recall.cues import NewLink
from mnema_features.skills import PROMOTED
from mnema_features.skills.finding import STANDING


def draft(
    transaction: Transaction, scope: str, name: str, body: str, links: Sequence[NewLink]
) -> Item:
    """Add a proposed skill and its links."""
    item = Item(new_id(), "skill", "proposed", False, name, body, at="", who="", scope=scope)
    transaction.add(scope, "skill.created", item.id, {"name": name, "body": body})
    transaction.add(scope, "skill.transitioned", item.id, moves.birth("skill"))
    for rel, target in dict.fromkeys(links):
        transaction.link(scope, item.id, rel, target)
    return item


def public_copy(transaction: Transaction, skill: Item) -> Item:
    """Add a public copy of a skill. It is proposed anew, as an evaluation holds for one scope."""
    project, links = transaction.project, []
    for link in project.links(skill.id):
        names_an_item = link.rel in (rels.REVISES, rels.DERIVED)
        if link.rel in (*CUES, rels.TAG) or (
            names_an_item and project.tree("public").item(link.target)
        ):
            links.append((link.rel, link.target))
    for old in earlier_versions(project, skill):
        copies = watching.later_versions(project, old)
        links += [(rels.REVISES, copy.id) for copy in copies if copy.scope == "public"]
    copy = draft(transaction, "public", skill.title, skill.body, [*links, (PROMOTED, skill.scope)])
    # A global skill still serves the person's other projects.
    if skill.scope == "private":
        transaction.link("private", copy.id, rels.REVISES, skill.id)
    return copy


def same_skill(project: Project, scope: str, name: str, body: str) -> Item | None:
    """The standing skill of a tree that has this name and body."""
    called = project.tree(scope).items(kind="skill", state=STANDING, title=name)
    return next((skill for skill in called if skill.body == body), None)


def earlier_versions(project: Project, skill: Item) -> list[Item]:
    """The versions that a skill revises, newest first, with the originals of a promoted one."""
    scopes = ("public", "private") if skill.scope == "public" else (skill.scope,)
    found = [skill]
    for version in found:
        for link in project.links(version.id):
            if link.rel == rels.REVISES and link.scope in scopes:
                older = project.item(link.target, link.scope)
                if older and older.kind == "skill" and older.scope in scopes and older not in found:
                    found.append(older)
    return found[1:]
