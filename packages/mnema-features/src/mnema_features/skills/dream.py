"""Consolidation: three or more corrections of a kind become a proposed skill."""

from collections import Counter
from typing import NamedTuple

from mnema.sdk import Actor, Project, Transaction, Tree, corrections, rels, text, words
from mnema_features.recall import AT, BEFORE, CUES
from mnema_features.recall.cues import Pair
from mnema_features.skills import DREAMT, grouping, skills
from mnema_features.skills.grouping import Group

MOST_LINES, MOST_CUES = 20, 24
APPLIES = {
    rels.RECALL: "The work mentions",
    AT: "You write to",
    BEFORE: "You run",
    rels.TAG: "The work is about",
}


class Proposal(NamedTuple):
    """`id` is None in a dry run, and for a group that is `held` back."""

    id: str | None
    name: str
    body: str
    scope: str
    sources: list[str]
    revises: str | None
    held: str


class Dream(NamedTuple):
    proposals: list[Proposal]
    held: list[Proposal]


def dream(project: Project, actor: Actor, dry_run: bool = False) -> Dream:
    """Each tree is consolidated by itself, so that no text changes scope."""
    if dry_run:
        return _pass(project.require(), None)
    with Transaction(project.require(), actor) as transaction:
        return _pass(project, transaction)


def _pass(project: Project, transaction: Transaction | None) -> Dream:
    found = Dream([], [])
    for tree in project.trees():
        for group in grouping.plan(tree):
            cues, sources = _cues(tree, group), [each.id for each in group.members]
            name = group.previous.title if group.previous else _name(group)
            body = _body(group, cues)
            older, id = group.previous.id if group.previous else None, None
            if transaction and not group.held:
                links = [*cues, (DREAMT, group.topic), *((rels.DERIVED, each) for each in sources)]
                id = skills.draft(
                    transaction,
                    tree.scope,
                    name,
                    body,
                    links + ([(rels.REVISES, older)] if older else []),
                ).id
            proposal = Proposal(id, name, body, tree.scope, sources, older, group.held)
            (found.held if group.held else found.proposals).append(proposal)
    return found


def _cues(tree: Tree, group: Group) -> list[Pair]:
    links = [link for each in group.members for link in tree.links(subject=each.id)]
    counted = Counter((link.rel, link.target) for link in links if link.rel in APPLIES)
    cues = [pair for pair, _ in counted.most_common(MOST_CUES)]
    return (
        cues
        if any(rel in CUES for rel, _ in cues)
        else [*cues, (rels.RECALL, _shared_words(group)[0])]
    )


def _shared_words(group: Group) -> list[str]:
    said = (" ".join(corrections.parts(each.body) or ()) for each in group.members)
    counted = Counter(
        word for each in said for word in words.terms(each) if word not in words.EVERYDAY
    )
    return sorted(counted, key=lambda word: (-counted[word], -len(word), word))[:3] or [
        "correction"
    ]


def _name(group: Group) -> str:
    kind, _, subject = group.topic.partition(":")
    subject = ", ".join(_shared_words(group)) if kind == "like" else subject
    return f"Lessons on {text.line(subject, 80)}"


def _body(group: Group, cues: list[Pair]) -> str:
    newest = group.members[-MOST_LINES:]
    parts = [
        [text.line(part, 500) for part in corrections.parts(each.body) or ()] for each in newest
    ]
    applies = [
        text.line(each.about, 200)
        for each in newest
        if each.about and each.about != corrections.ANYWHERE
    ]
    for rel, lead in APPLIES.items():
        if targets := [target for each, target in cues if each == rel]:
            applies.append(f"{lead}: {text.line(', '.join(targets), 400)}")
    sections = {
        "When this applies": applies,
        "Avoid": [f"{tried} ({wrong})" for tried, wrong, _ in parts],
        "Do": [fix for _, _, fix in parts],
    }
    return "\n\n".join(
        f"## {heading}\n" + "\n".join(f"- {line}" for line in dict.fromkeys(lines))
        for heading, lines in sections.items()
    )
