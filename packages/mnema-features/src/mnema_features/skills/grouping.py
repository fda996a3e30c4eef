"""Finds the corrections that belong together, and whether a skill is due for them.

Every bound counts events rather than time, so the same log always gives the same plan.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import Item, Tree, corrections, rels
from mnema_features.recall import CUES
from mnema_features.recall.similarity import similarity, stems
from mnema_features.skills import DREAMT

ENOUGH = 3
MOST_WAITING = 5
MOST_VERSIONS = 5
COOLDOWN = 3
MOST_READ = 400
SIMILAR = 0.5


class Group(NamedTuple):
    """`topic` stays the same from one version to the next. `held` says why nothing is proposed."""

    topic: str
    members: list[Item]
    previous: Item | None
    held: str = ""


def plan(tree: Tree) -> list[Group]:
    """The groups with a correction that no version of their skill has yet."""
    versions: dict[str, list[Item]] = {}
    for link in tree.links(rel=DREAMT):
        if skill := tree.item(link.subject):
            versions.setdefault(link.target, []).append(skill)
    waiting = {
        topic for topic, own in versions.items() if own[-1].state in ("proposed", "reviewed")
    }
    planned = []
    for topic, members in _groups(tree, versions):
        own = versions.get(topic, [])
        used = {e.target for skill in own for e in tree.links(subject=skill.id, rel=rels.DERIVED)}
        if not (fresh := [each for each in members if each.id not in used]):
            continue
        held = ""
        if len(own) >= MOST_VERSIONS:
            held = f"it has had its {MOST_VERSIONS} versions; revise it by hand"
        elif own and _turned_down(tree, own[-1]) and len(fresh) < COOLDOWN:
            held = (
                f"its last version was {own[-1].state}, so it waits for {COOLDOWN} new corrections"
            )
        elif topic not in waiting and len(waiting) >= MOST_WAITING:
            held = f"{MOST_WAITING} proposals already wait for review"
        else:
            waiting.add(topic)
        planned.append(Group(topic, members, own[-1] if own else None, held))
    return planned


def _turned_down(tree: Tree, skill: Item) -> bool:
    """Not if it only gave way to a revision, or to its promoted copy."""
    gave_way = tree.links(target=skill.id, rel=rels.REVISES)
    return skill.state in ("rejected", "deprecated") and not gave_way


def traits(tree: Tree, item: Item) -> list[str]:
    links = tree.links(subject=item.id)
    return [f"{e.rel}:{e.target.lower()}" for e in links if e.rel in (rels.TAG, *CUES)]


def gist(item: Item) -> set[str]:
    return stems(" ".join(corrections.parts(item.body) or ()))


def _groups(tree: Tree, versions: dict[str, list[Item]]) -> Iterator[tuple[str, list[Item]]]:
    """Each correction joins one group: a topic that has a skill, a tag, a cue, or similar text."""
    # A skill has no dates, so it would serve a dated correction outside them.
    newest = tree.items(
        kind="correction",
        state="active",
        without_flag="quarantined",
        order="newest",
        limit=MOST_READ,
    )
    items = [item for item in reversed(newest) if not (item.valid_from or item.valid_until)]
    gists = {item.id: gist(item) for item in items}
    topics: dict[str, list[Item]] = {}
    for item in items:
        for trait in dict.fromkeys(traits(tree, item)):
            topics.setdefault(trait, []).append(item)
    taken: set[str] = set()
    # A correction stays with the skill that was made from it.
    owner = {
        link.target: topic
        for topic, own in versions.items()
        for link in tree.links(subject=own[-1].id, rel=rels.DERIVED)
    }
    shared = sorted(
        topics, key=lambda topic: (not topic.startswith(rels.TAG), -len(topics[topic]), topic)
    )
    for topic in dict.fromkeys([*versions, *shared, *(f"like:{item.id}" for item in items)]):
        seed = topic.removeprefix("like:")
        if seed in taken and topic not in versions:
            continue
        pool = (
            [e for e in items if similarity(gists[seed], gists[e.id]) >= SIMILAR]
            if seed in gists
            else topics.get(topic, [])
        )
        members = [e for e in pool if e.id not in taken and owner.get(e.id, topic) == topic]
        if len(members) >= ENOUGH:
            taken.update(each.id for each in members)
            yield topic, members
