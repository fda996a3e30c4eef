"""The evidence against what the record says. All of it is derived; none of it is stored."""

from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import Item, Project, approvals, listing, rels, rules, text, visibility, wording
from mnema_features.recall.similarity import similarity
from mnema_features.skills import grouping

OFTEN = 3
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
ALWAYS = [
    "What would you expect to see if the claim were false?",
    "What does its successor predict that it does not?",
]


class Evidence(NamedTuple):
    id: str
    text: str
    scope: str


class Doubt(NamedTuple):
    reason: str
    item: Item
    evidence: list[Evidence]


def stale_evidence(project: Project) -> Iterator[Doubt]:
    found: dict[tuple[str, str], Doubt] = {}
    for source in (_recurring, _contradicted, _gone, _overridden, _quarantined):
        for item, evidence in source(project):
            reason = source.__name__[1:]
            found.setdefault((reason, item.id), Doubt(reason, item, [])).evidence.append(evidence)
    return (
        each
        for each in found.values()
        if each.reason != "overridden" or len(each.evidence) >= OFTEN
    )


def _recurring(project: Project) -> Iterator[tuple[Item, Evidence]]:
    for tree in project.trees():
        for skill in tree.items(kind="skill", in_force=True):
            moves = tree.events.find(subject=skill.id, kind="skill.transitioned")
            adopted = max(each.at for each in moves)
            sources = [tree.item(e.target) for e in tree.links(subject=skill.id, rel=rels.DERIVED)]
            traits = set(grouping.traits(tree, skill))
            gists = [grouping.gist(e) for e in sources if e]
            for other in project.trees():
                for each in other.items(kind="correction", state="active", after=adopted):
                    alike = any(
                        similarity(gist, grouping.gist(each)) >= grouping.SIMILAR for gist in gists
                    )
                    if alike or traits.intersection(grouping.traits(other, each)):
                        yield (
                            skill,
                            Evidence(
                                each.id, f"corrected again: {wording.cite(each.safe())}", each.scope
                            ),
                        )


def _contradicted(project: Project) -> Iterator[tuple[Item, Evidence]]:
    for tree in project.trees():
        for link in tree.links(rel="contradicts"):
            against, claim = (project.item(id, link.scope) for id in (link.subject, link.target))
            if (
                against
                and claim
                and visibility.recalled(claim)
                and (visibility.recalled(against) or against.state == "proposed")
            ):
                yield (
                    claim,
                    Evidence(
                        against.id, f"contradicted by {wording.cite(against.safe())}", link.scope
                    ),
                )


def _gone(project: Project) -> Iterator[tuple[Item, Evidence]]:
    for rule in rules.every(project):
        if not rule.item.origin and not any(listing.matching(project, rule.address)):
            yield (
                rule.item,
                Evidence(rule.address, f"nothing is at {text.line(rule.address)}", rule.scope),
            )


def _overridden(project: Project) -> Iterator[tuple[Item, Evidence]]:
    for tree in project.trees("private"):
        for link in tree.links(rel=rels.APPROVES):
            if (item := project.item(approvals.rule_of(link))) and item.in_force:
                said = f"approved past on {link.at[:10]}, for {text.line(link.target, 120)}"
                yield item, Evidence(link.subject, said, "private")


def _quarantined(project: Project) -> Iterator[tuple[Item, Evidence]]:
    for item in visibility.quarantined(project):
        yield (
            item,
            Evidence(
                item.id, "its text trips the injection lint; `mnema review` shows it", item.scope
            ),
        )
