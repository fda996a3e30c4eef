"""Turns each group of corrections that repeat into a proposed skill."""

from collections import Counter

from attrs import frozen

from mnema.sdk import Actor, Project, Transaction, Tree, corrections, rels, text, words
from mnema_features.recall import AT, BEFORE, CUES, RECALL, TAG
from mnema_features.recall.cues import NewLink
from mnema_features.skills import DREAMT, drafts, grouping
from mnema_features.skills.grouping import Group

MAX_LESSONS, MAX_CUES = 20, 24
APPLIES = {
    RECALL: "The work mentions",
    AT: "You write to",
    BEFORE: "You run",
    TAG: "The work is about",
}


@frozen
class Proposal:
    """A skill made from corrections. `id` is null in a dry run, and where `held` gives a reason."""

    id: str | None
    name: str
    body: str
    scope: str
    sources: list[str]
    revises: str | None
    held: str


@frozen
class Dream:
    """The skills that were proposed, and those that were held back."""

    proposals: list[Proposal]
    held: list[Proposal]


def consolidate(project: Project, actor: Actor, dry_run: bool = False) -> Dream:
    """Propose the skills that are due. Each tree is taken by itself, so no text changes scope."""
    if dry_run:
        return _propose_all(project.require(), None)
    with Transaction(project.require(), actor) as transaction:
        return _propose_all(project, transaction)


def _propose_all(project: Project, transaction: Transaction | None) -> Dream:
    groups = [(tree, group) for tree in project.trees() for group in grouping.plan(tree)]
    return Dream(
        [_propose(tree, group, transaction) for tree, group in groups if not group.held],
        [_propose(tree, group, None) for tree, group in groups if group.held],
    )


def _propose(tree: Tree, group: Group, transaction: Transaction | None) -> Proposal:
    cues, sources = _cues(tree, group), [correction.id for correction in group.members]
    name = group.previous.title if group.previous else _name(group)
    body, revises = _body(group, cues), group.previous.id if group.previous else None
    links = [*cues, (DREAMT, group.topic), *((rels.DERIVED, source) for source in sources)]
    if revises:
        links.append((rels.REVISES, revises))
    id = drafts.draft(transaction, tree.scope, name, body, links).id if transaction else None
    return Proposal(id, name, body, tree.scope, sources, revises, group.held)


def _cues(tree: Tree, group: Group) -> list[NewLink]:
    links = [link for correction in group.members for link in tree.links(subject=correction.id)]
    counted = Counter((link.rel, link.target) for link in links if link.rel in APPLIES)
    cues = [cue for cue, _ in counted.most_common(MAX_CUES)]
    if not any(rel in CUES for rel, _ in cues):
        cues.append((RECALL, _shared_words(group)[0]))
    return cues


def _shared_words(group: Group) -> list[str]:
    """The three words that most of a group's corrections hold."""
    terms = [term for member in group.members for term in words.terms(grouping.lesson(member))]
    counted = Counter(term for term in terms if term not in words.EVERYDAY)
    commonest = sorted(counted, key=lambda term: (-counted[term], -len(term), term))
    return commonest[:3] or ["correction"]


def _name(group: Group) -> str:
    kind, _, subject = group.topic.partition(":")
    subject = ", ".join(_shared_words(group)) if kind == "like" else subject
    return f"Lessons on {text.line(subject, 80)}"


def _body(group: Group, cues: list[NewLink]) -> str:
    applies, avoid, do = [], [], []
    for correction in group.members[-MAX_LESSONS:]:
        tried, wrong, fix = (
            text.line(part, 500) for part in corrections.parts(correction.body) or ()
        )
        avoid.append(f"{tried} ({wrong})")
        do.append(fix)
        if correction.about and correction.about != corrections.ANYWHERE:
            applies.append(text.line(correction.about, 200))
    for wanted, lead in APPLIES.items():
        if targets := [target for rel, target in cues if rel == wanted]:
            applies.append(f"{lead}: {text.line(', '.join(targets), 400)}")
    return "\n\n".join(
        f"## {heading}\n" + "\n".join(f"- {line}" for line in dict.fromkeys(lines))
        for heading, lines in {"When this applies": applies, "Avoid": avoid, "Do": do}.items()
    )
