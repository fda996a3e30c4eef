"""Proposes, moves and lists skills, and suppresses the notes that they make needless."""

from typing import Self

from attrs import evolve, frozen

from mnema.sdk import (
    NOTES,
    PENDING,
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    content,
    lookup,
    rels,
    visibility,
    wording,
)
from mnema.sdk.results import WriteResult, write_result
from mnema_features.history.opened import note_opened
from mnema_features.links.permissions import command
from mnema_features.quarantine import causes
from mnema_features.recall import CUES
from mnema_features.recall.cues import Cues
from mnema_features.skills import drafts, evaluation
from mnema_features.skills.finding import find_skill
from mnema_features.skills.permissions import check_in_force, check_move
from mnema_features.work import tasks

NEXT_MOVE = {"proposed": "review", "reviewed": "adopt"}


@frozen
class Skill:
    """A way of working. Where the tool lists the adopted ones, `body` is empty."""

    id: str
    name: str
    state: str
    body: str
    label: str
    scope: str
    standing: str

    @classmethod
    def of(cls, item: Item) -> Self:
        standing = wording.standing(item)
        return cls(item.id, item.title, item.state, item.body, item.label, item.scope, standing)


@frozen
class Skills:
    """A list of skills."""

    skills: list[Skill]


def create(
    project: Project,
    actor: Actor,
    name: str,
    body: str | None,
    cues: Cues,
    cwd: str,
    scope: str | None = None,
    revises: str | None = None,
) -> WriteResult:
    """Propose a skill. An agent's is private; a revision given no cue keeps the old ones."""
    name, body, links = content("name", name), content("body", body), cues.links(project, cwd)
    old = find_skill(project, revises) if revises else None
    usual = old.scope if old else project.main_scope
    scope = scope or ("private" if actor.which and usual == "public" else usual)
    if old and scope != usual and (usual, scope) != ("public", "private"):
        raise MnemaError(f"a revision of a {old.scope} skill must be {old.scope} too")
    if scope == "public":
        actor.must_be_person("Putting a skill in the public tree", "mnema promote ID")
    with Transaction(project, actor) as transaction:
        if old:
            has_cues = any(rel in CUES for rel, _ in links)
            carried = (rels.DERIVED,) if has_cues else (rels.DERIVED, rels.TAG, *CUES)
            held = project.tree(old.scope).links(subject=old.id)
            links.append((rels.REVISES, old.id))
            links += [(link.rel, link.target) for link in held if link.rel in carried]
        elif same := drafts.same_skill(project, scope, name, body):
            return WriteResult.of(same, f"Already recorded as skill {wording.named(same)}", False)
        item = drafts.draft(transaction, scope, name, body, links)
    summary = f"Proposed the {scope} skill {wording.named(item)} (id {item.id})"
    return write_result(project, item, summary, causes.notes(project, item) + next_step(item))


def move(
    project: Project,
    actor: Actor,
    action: str,
    name: str,
    note: str | None = None,
    reason: str | None = None,
) -> WriteResult:
    """Review, adopt, reject or deprecate a skill."""
    with Transaction(project, actor) as transaction:
        item, notes = find_skill(project, name), []
        check_move(project, actor, item, action)
        if action == "adopt":
            notes = _adopt(transaction, item, note)
            item = item._replace(state="adopted")
        else:
            item = tasks.step(transaction, item, action, {"note": note, "reason": reason})
    summary = f"Skill {wording.named(item)} is {item.state}"
    return write_result(
        project, item, summary, notes + causes.notes(project, item) + next_step(item)
    )


def suppress(project: Project, actor: Actor, name: str, reason: str) -> WriteResult:
    """Take a note out of recall, as when a skill now says the same. Search still finds it."""
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, name)
        if item.kind not in NOTES or not visibility.recalled(item):
            raise MnemaError(f"{wording.named(item)} is not a note that is being recalled")
        if item.scope != "private":
            retry = f"mnema suppress {item.label} --reason WHY"
            actor.must_be_person(f"Suppressing a {item.scope} note", retry)
        reason = content("reason", reason)
        report = evaluation.commit(transaction, item, reason)
    undo = f"To undo: {command('unlink', item, reason, rels.SUPPRESSED)} --reason WHY"
    for_whom = ", for the whole team" if item.scope == "public" else ""
    summary = f"Suppressed {wording.named(item)}{for_whom}"
    return write_result(project, item, summary, [str(report), undo])


def list_skills(project: Project, state: str | None = None) -> Skills:
    """The skills of every tree, in one state if given."""
    trees = project.require().trees()
    return Skills(
        [Skill.of(item) for tree in trees for item in tree.items(kind="skill", state=state)]
    )


def consult(project: Project, actor: Actor, name: str | None) -> Skills:
    """The adopted skills by name, or one in full. Reading one is noted in the private tree."""
    if not name:
        return Skills([evolve(Skill.of(item), body="") for item in in_force(project)])
    with Transaction(project, actor) as transaction:
        item = find_skill(project, name)
        transaction.add("private", "skill.consulted", item.id, {})
    note_opened(project, actor, item)
    return Skills([Skill.of(item)])


def in_force(project: Project) -> list[Item]:
    """The adopted skills of every tree."""
    trees = project.require().trees()
    return [item for tree in trees for item in tree.items(kind="skill", in_force=True)]


def next_step(item: Item) -> list[str]:
    """The command that takes a waiting skill further, as a result's notes."""
    action = NEXT_MOVE.get(item.state)
    return [f"Next: mnema skill move {action} {item.label} --note WHY"] if action else []


def _adopt(transaction: Transaction, item: Item, note: str | None) -> list[str]:
    if item.state != "reviewed" or not note:
        what = f"{wording.named(item)}, which is {item.state}"
        raise MnemaError(f"to adopt {what}, review it first, and give a note")
    older, why = drafts.earlier_versions(transaction.project, item), f"Revised by {item.id}"
    replaced = [version for version in older if version.in_force]
    report = evaluation.commit(transaction, item, note, replaced)
    for version in older:
        if version.in_force:
            check_in_force(transaction.project, transaction.actor, version, "deprecate")
            tasks.step(transaction, version, "deprecate", {"reason": why})
        elif version.state in PENDING:
            tasks.step(transaction, version, "reject", {"note": why})
    return [str(report), *(f"It replaces {wording.named(version)}." for version in replaced)]
