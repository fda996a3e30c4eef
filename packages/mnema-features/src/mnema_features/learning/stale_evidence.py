"""Finds evidence against what the record says. All of it is derived; none of it is stored."""

from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import Item, Project, approvals, listing, rels, rules, text, visibility, wording
from mnema_features.recall.similarity import similarity, stem_sets
from mnema_features.skills import grouping

# How much evidence puts a claim in doubt, where one piece does not.
MIN_EVIDENCE = {"overridden": 3}
QUESTIONS = {
    "recurring": [
        "Did the skill come back in those sessions, or do its cues miss them?",
        "Is its advice wrong, or only too vague to follow?",
    ],
    "contradicted": [
        "Which of the two was tested more recently?",
        "Are both true, under conditions that neither states?",
    ],
    "gone": [
        "Did the code move, leaving its new place unguarded?",
        "Does the reason for the rule still exist?",
    ],
    "overridden": ["Has anyone ever said no here?", "Would a narrower address keep what matters?"],
    "quarantined": [
        "Where did the agent or the import get this text?",
        "What would a model do if it obeyed it?",
    ],
}
COMMON_QUESTIONS = [
    "What would you expect to see if the claim were false?",
    "What does its successor predict that it does not?",
]


class Evidence(NamedTuple):
    """One fact that speaks against a claim."""

    id: str
    text: str
    scope: str


class Doubt(NamedTuple):
    """A claim with the evidence of one sort against it. `reason` is a key of QUESTIONS."""

    reason: str
    item: Item
    evidence: list[Evidence]


def find_doubts(project: Project) -> list[Doubt]:
    """Every claim with enough evidence against it."""
    sources = {
        "recurring": _recurring,
        "contradicted": _contradicted,
        "gone": _gone,
        "overridden": _overridden,
        "quarantined": _quarantined,
    }
    found: list[Doubt] = []
    for reason, source in sources.items():
        doubts: dict[str, Doubt] = {}
        for item, evidence in source(project):
            doubts.setdefault(item.id, Doubt(reason, item, [])).evidence.append(evidence)
        needed = MIN_EVIDENCE.get(reason, 1)
        found += [doubt for doubt in doubts.values() if len(doubt.evidence) >= needed]
    return found


def _recurring(project: Project) -> Iterator[tuple[Item, Evidence]]:
    """Adopted skills whose mistake was corrected again."""
    for tree in project.trees():
        for skill in tree.items(kind="skill", in_force=True):
            moves = tree.events.find(subject=skill.id, kind="skill.transitioned")
            adopted, topics = max(move.at for move in moves), set(grouping.topics(tree, skill))
            sources = filter(None, map(tree.item, grouping.sources(tree, skill)))
            taught = stem_sets(map(grouping.lesson, sources))
            for other in project.trees():
                later = other.items(kind="correction", state="active", after=adopted)
                for again, stems in zip(later, stem_sets(map(grouping.lesson, later)), strict=True):
                    similar = any(
                        similarity(stems, old) >= grouping.MIN_SIMILARITY for old in taught
                    )
                    if similar or topics.intersection(grouping.topics(other, again)):
                        said = f"corrected again: {wording.cite(again.safe())}"
                        yield skill, Evidence(again.id, said, again.scope)


def _contradicted(project: Project) -> Iterator[tuple[Item, Evidence]]:
    """Standing claims that a standing or proposed one is linked as contradicting."""
    for tree in project.trees():
        for link in tree.links(rel="contradicts"):
            against, claim = (project.item(id, link.scope) for id in (link.subject, link.target))
            if not against or not claim or not visibility.recalled(claim):
                continue
            if visibility.recalled(against) or against.state == "proposed":
                said = f"contradicted by {wording.cite(against.safe())}"
                yield claim, Evidence(against.id, said, link.scope)


def _gone(project: Project) -> Iterator[tuple[Item, Evidence]]:
    """Rules with an address at which there is no file."""
    for rule in rules.every(project):
        if not rule.item.origin and not any(listing.matching(project, rule.address)):
            said = f"nothing is at {text.line(rule.address)}"
            yield rule.item, Evidence(rule.address, said, rule.scope)


def _overridden(project: Project) -> Iterator[tuple[Item, Evidence]]:
    """Rules that a person approved a change past."""
    for tree in project.trees("private"):
        for link in tree.links(rel=rels.APPROVES):
            if (item := project.item(approvals.rule_of(link))) and item.in_force:
                said = f"approved past on {link.at[:10]}, for {text.line(link.target, 120)}"
                yield item, Evidence(link.subject, said, "private")


def _quarantined(project: Project) -> Iterator[tuple[Item, Evidence]]:
    said = "its text trips the injection lint; `mnema review` shows it"
    return ((item, Evidence(item.id, said, item.scope)) for item in visibility.quarantined(project))
