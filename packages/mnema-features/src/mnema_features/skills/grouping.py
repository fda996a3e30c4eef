"""Finds the corrections that belong together, and whether a skill is due for them.

Every bound counts events rather than time, so the same log always gives the same plan.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import PENDING, Item, Tree, corrections, rels
from mnema_features.recall import CUES
from mnema_features.recall.similarity import similarity, stem_sets
from mnema_features.skills import DREAMT, MIN_CORRECTIONS

MAX_WAITING, MAX_VERSIONS, MAX_CORRECTIONS = 5, 5, 400
MIN_NEW_AFTER_REJECTION = 3
MIN_SIMILARITY = 0.5


class Group(NamedTuple):
    """Corrections on a topic, which is the same for each version of their skill.

    `previous` is the last version, and `held` says why no new one is proposed.
    """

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
    waiting = {topic for topic, skills in versions.items() if skills[-1].state in PENDING}
    planned = []
    for topic, members in _groups(tree, versions):
        skills = versions.get(topic, [])
        used = {source for skill in skills for source in sources(tree, skill)}
        if not (new := [member for member in members if member.id not in used]):
            continue
        previous, held = skills[-1] if skills else None, ""
        if len(skills) >= MAX_VERSIONS:
            held = f"it has had its {MAX_VERSIONS} versions; revise it by hand"
        elif previous and _turned_down(tree, previous) and len(new) < MIN_NEW_AFTER_REJECTION:
            held = (
                f"its last version was {previous.state}, "
                f"so it waits for {MIN_NEW_AFTER_REJECTION} new corrections"
            )
        elif topic not in waiting and len(waiting) >= MAX_WAITING:
            held = f"{MAX_WAITING} proposals already wait for review"
        else:
            waiting.add(topic)
        planned.append(Group(topic, members, previous, held))
    return planned


def sources(tree: Tree, skill: Item) -> list[str]:
    """The ids of the corrections that a skill was made from."""
    return [link.target for link in tree.links(subject=skill.id, rel=rels.DERIVED)]


def topics(tree: Tree, item: Item) -> list[str]:
    """An item's tags and cues, each as a topic."""
    links = [link for link in tree.links(subject=item.id) if link.rel in (rels.TAG, *CUES)]
    return list(dict.fromkeys(f"{link.rel}:{link.target.lower()}" for link in links))


def lesson(correction: Item) -> str:
    """A correction's text without the headings that they all share."""
    return " ".join(corrections.parts(correction.body) or ())


def _turned_down(tree: Tree, skill: Item) -> bool:
    """Whether a skill was ended, other than by a revision or its promoted copy."""
    gave_way = tree.links(target=skill.id, rel=rels.REVISES)
    return skill.state in ("rejected", "deprecated") and not gave_way


def _groups(tree: Tree, versions: dict[str, list[Item]]) -> Iterator[tuple[str, list[Item]]]:
    """Each topic and its corrections. One joins the first that fits: a skill, tag, cue or text."""
    newest = tree.items(
        kind="correction",
        state="active",
        without_flag="quarantined",
        order="newest",
        limit=MAX_CORRECTIONS,
    )
    # A skill has no dates, so it would serve a dated correction outside them.
    items = {
        item.id: item for item in reversed(newest) if not (item.valid_from or item.valid_until)
    }
    stems = dict(zip(items, stem_sets(map(lesson, items.values())), strict=True))
    by_topic: dict[str, list[str]] = {}
    for item in items.values():
        for topic in topics(tree, item):
            by_topic.setdefault(topic, []).append(item.id)
    ranked = sorted(
        by_topic, key=lambda key: (not key.startswith(rels.TAG), -len(by_topic[key]), key)
    )
    # A correction stays with the skill that was made from it.
    owner = {id: topic for topic, skills in versions.items() for id in sources(tree, skills[-1])}
    taken: set[str] = set()
    for topic in dict.fromkeys([*versions, *ranked, *(f"like:{id}" for id in items)]):
        seed = topic.removeprefix("like:")
        if seed in taken and topic not in versions:
            continue
        if seed in items:
            pool = [id for id in items if similarity(stems[seed], stems[id]) >= MIN_SIMILARITY]
        else:
            pool = by_topic.get(topic, [])
        members = [id for id in pool if id not in taken and owner.get(id, topic) == topic]
        if len(members) >= MIN_CORRECTIONS:
            taken.update(members)
            yield topic, [items[id] for id in members]
