"""Which links a rename moves, and which it must leave."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import ENDED, Item, Link, Project, Tree, listing, stored_rels
from mnema_features.canaries import CANARIES
from mnema_features.readdress import trail
from mnema_features.readdress.rename import Rename, is_within
from mnema_features.recall import CUES


class Step(NamedTuple):
    """A link of an item, and the link that it becomes."""

    item: Item
    old: Link
    new: Link


class Plan(NamedTuple):
    """The steps of a move, and those that it cannot take, each with the reason."""

    steps: list[Step]
    left: list[tuple[Step, str]]


def path_links(project: Project, trees: list[Tree]) -> Iterator[tuple[Item, Link]]:
    """The links that may name a path, with their items. An ended item's links are history."""
    relations = project.registry.relations.values()
    names = stored_rels(one.name for one in relations if one.target in ("path", "content"))
    for link in (link for tree in trees for link in tree.links(rel=names)):
        item = project.item(link.subject, link.scope)
        # A canary passes to the item's replacement, and so outlives it.
        if item and (item.state not in ENDED or link.rel in CANARIES):
            yield item, link


def plan(project: Project, rename: Rename) -> Plan:
    """What a rename does to the links of every tree. It writes nothing."""
    found = Plan([], [])
    for item, link in path_links(project, project.trees() + project.inherited()):
        if (target := rename.target(project, link)) and not _has_arrived(project, rename, link):
            step = Step(item, link, link._replace(target=target))
            if why := _why_left(project, rename, step):
                found.left.append((step, why))
            else:
                found.steps.append(step)
    return found


def files_left(project: Project, rename: Rename) -> list[str]:
    """The files that are still at the old address. What git ignores does not count."""
    listed = (listing.matching if "*" in rename.old else listing.files)(project, rename.old)
    there = (path for path in listed if os.path.lexists(os.path.join(project.root, path)))
    return [path for path in there if "*" in rename.old or rename.forward(path) != path]


def _why_left(project: Project, rename: Rename, step: Step) -> str | None:
    item, link, _ = step
    if link.scope == "inherited":
        return "it is inherited, so it changes at its origin"
    if link.scope == "global":
        return "it is in the global tree, where a path may be another project's"
    if "sealed" in item.flags:
        return (
            "a new link would show a sealed note's cue; add the note again with "
            f"`mnema memory TEXT --at PATH --replaces {item.label}`"
        )
    is_adopted = (item.kind, item.state) == ("skill", "adopted")
    if is_adopted and link.rel in CUES and files_left(project, rename):
        return (
            "an adopted skill's cue only follows files that have moved, since any other change "
            "must pass the evaluation gate; move the files, then run this again"
        )
    return None


def _has_arrived(project: Project, rename: Rename, link: Link) -> bool:
    """Whether this same rename made the link, as moving lib up makes lib/a of lib/lib/a."""
    if not is_within(rename.old, rename.new) or link.scope == "inherited":
        return False
    return any(
        (new.rel, new.target, rename.target(project, old)) == (link.rel, link.target, link.target)
        for old, new in trail.earlier_moves(project, link.scope, link.subject)
    )
