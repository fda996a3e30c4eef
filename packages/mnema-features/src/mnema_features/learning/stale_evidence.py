"""Finds evidence against what the record says. All of it is derived; none of it is stored."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from mnema.sdk import (
    Item,
    Link,
    Project,
    approvals,
    files,
    listing,
    rels,
    rules,
    short,
    text,
    visibility,
    wording,
)
from mnema_features.aging import MIN_COMMITS, aging, git_log
from mnema_features.learning.lost_paths import lost_paths
from mnema_features.learning.rivals import rivals
from mnema_features.links.general import is_general
from mnema_features.recall.similarity import similarity, stem_sets
from mnema_features.skills import grouping

WEIGHED = "weighed"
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
        "Did the code move, so that this no longer reaches it?",
        "Does the reason for it still exist?",
    ],
    "aged": [
        "Does the code still do what this says?",
        "Would the same choice be made for the code as it is now?",
    ],
    "rivals": [
        "Which replacement was written with more knowledge?",
        "Does one of them retire the other, or should a third replace both?",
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
        "aged": _aged,
        "rivals": _rivals,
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


def flag_subject(reason: str, item: Item) -> str:
    """The subject of the links that answer a flag."""
    return f"flag:{reason}:{item.id}"


def weighed(project: Project, reason: str, item: Item) -> list[Link]:
    """A link for each piece of evidence that an answer to a flag had in view."""
    return [link for link in project.links(flag_subject(reason, item)) if link.rel == WEIGHED]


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
    """Rules with an address at which there is no file, and notes whose path was removed."""
    for rule in rules.every(project):
        is_own = not is_general(project, rule.item)
        if is_own and not any(listing.matching(project, rule.address)):
            said = f"nothing is at {text.line(rule.address)}"
            yield rule.item, Evidence(rule.address, said, rule.scope)
    for item, link, said in lost_paths(project):
        yield item, Evidence(link.target, said, link.scope)


def _aged(project: Project) -> Iterator[tuple[Item, Evidence]]:
    """Decisions with many commits to their paths since acceptance, or since the last answer."""
    for item, accepted_at, addresses, commits in aging.churn(project)[0]:
        answers = weighed(project, "aged", item) if len(commits) >= MIN_COMMITS else []
        if len(new := _unweighed_commits(commits, answers)) >= MIN_COMMITS:
            where = text.line(", ".join(addresses), 200)
            said = f"{len(commits):,} commits changed {where} since {accepted_at[:10]}"
            said += f", {len(new):,} of them since this was last answered" if answers else ""
            scopes = {link.scope for link in project.links(item.id) if link.target in addresses}
            scope = "private" if "private" in scopes else item.scope
            yield item, Evidence(commits[0].id, said, scope)


def _unweighed_commits(commits: list[git_log.Commit], answers: list[Link]) -> list[git_log.Commit]:
    """Those after the commit that an answer names. After a rebase, only its time can tell."""
    seen = {link.target for link in answers}
    since = max((git_log.seconds(link.at) for link in answers), default=0)
    newer = takewhile(lambda commit: files.checksum(commit.id) not in seen, commits)
    return [commit for commit in newer if commit.at > since]


def _rivals(project: Project) -> Iterator[tuple[Item, Evidence]]:
    """Items with two replacements that both stand."""
    for old, standing in rivals(project):
        for id, new in standing.items():
            # Two branches often give their decisions the same label.
            said = f"replaced by {wording.cite(new.safe())}, id {text.line(short(new.id))}"
            yield old, Evidence(id, said, new.scope)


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
