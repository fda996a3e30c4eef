"""Skills: a way of working, proposed, reviewed and adopted."""

from collections.abc import Sequence
from typing import NamedTuple

from mnema.sdk import (
    NOTES,
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    content,
    lookup,
    moves,
    new_id,
    rels,
    visibility,
    wording,
)
from mnema.sdk.results import WriteResult
from mnema_features.canaries import watching
from mnema_features.links.permissions import command
from mnema_features.recall import CUES
from mnema_features.recall.cues import Cues, Pair
from mnema_features.skills import PROMOTED, evaluation
from mnema_features.skills.finding import STANDING, find
from mnema_features.skills.permissions import check_in_force, check_move
from mnema_features.work import tasks

NEXT = {"proposed": "review", "reviewed": "adopt"}


class Skill(NamedTuple):
    id: str
    name: str
    state: str
    body: str
    label: str
    scope: str
    standing: str

    @classmethod
    def of(cls, item: Item) -> "Skill":
        return cls(
            item.id,
            item.title,
            item.state,
            item.body,
            item.label,
            item.scope,
            wording.standing(item),
        )


class Skills(NamedTuple):
    skills: list[Skill]


def create(
    project: Project,
    actor: Actor,
    name: str,
    body: str | None,
    cues: Cues,
    *,
    revises: str | None = None,
    scope: str | None = None,
    cwd: str = ".",
) -> WriteResult:
    """An agent's skill is private until a person promotes it. A revision keeps the old cues."""
    name, body, links = content("name", name), content("body", body), cues.links(project, cwd)
    old = find(project, revises) if revises else None
    usual = old.scope if old else "public"
    scope = scope or ("private" if actor.which and usual == "public" else usual)
    if old and scope != usual and (usual, scope) != ("public", "private"):
        raise MnemaError(f"a revision of a {old.scope} skill must be {old.scope} too")
    if scope == "public":
        actor.must_be_person("Putting a skill in the public tree", "mnema promote ID")
    with Transaction(project, actor) as transaction:
        if not old and (twin := same(project, scope, name, body)):
            return WriteResult.of(twin, f"Already recorded as skill {wording.named(twin)}", False)
        if old:
            carried = (
                (rels.DERIVED, rels.TAG, *CUES)
                if not any(rel in CUES for rel, _ in links)
                else (rels.DERIVED,)
            )
            held = project.tree(old.scope).links(subject=old.id)
            links += [
                (rels.REVISES, old.id),
                *((e.rel, e.target) for e in held if e.rel in carried),
            ]
        item = draft(transaction, scope, name, body, links)
    return WriteResult.of(
        item, f"Proposed the {scope} skill {wording.named(item)} (id {item.id})", notes=hint(item)
    )


def draft(
    transaction: Transaction, scope: str, name: str, body: str, links: Sequence[Pair]
) -> Item:
    item = Item(new_id(), "skill", "proposed", False, name, body, "", "", scope=scope)
    transaction.add(scope, "skill.created", item.id, {"name": name, "body": body})
    transaction.add(scope, "skill.transitioned", item.id, moves.birth("skill"))
    for rel, target in dict.fromkeys(links):
        transaction.link(scope, item.id, rel, target)
    return item


def move(
    project: Project,
    actor: Actor,
    action: str,
    name: str,
    note: str | None = None,
    reason: str | None = None,
) -> WriteResult:
    with Transaction(project, actor) as transaction:
        item, notes = find(project, name), []
        check_move(project, actor, item, action)
        if action == "adopt":
            notes = _adopt(transaction, item, note)
            item = item._replace(state="adopted")
        else:
            item = tasks.step(transaction, item, action, {"note": note, "reason": reason})
    return WriteResult.of(
        item, f"Skill {wording.named(item)} is {item.state}", notes=notes + hint(item)
    )


def suppress(project: Project, actor: Actor, name: str, reason: str) -> WriteResult:
    """Take a note out of recall, as when a skill now says the same. Search still finds it."""
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, name)
        if item.kind not in NOTES or not visibility.recalled(item):
            raise MnemaError(f"{wording.named(item)} is not a note that is being recalled")
        if item.scope != "private":
            theirs = f"mnema suppress {item.label} --reason WHY"
            actor.must_be_person(f"Suppressing a {item.scope} note", theirs)
        report = evaluation.commit(transaction, item, reason := content("reason", reason))
    undo = f"To undo: {command('unlink', item, reason, rels.SUPPRESSED)} --reason WHY"
    whom = ", for the whole team" * (item.scope == "public")
    return WriteResult.of(
        item, f"Suppressed {wording.named(item)}{whom}", notes=[_passed(report), undo]
    )


def promoted(transaction: Transaction, item: Item) -> Item:
    """A public copy, which is proposed anew: an evaluation holds for one scope."""
    public = transaction.project.tree("public")
    links = [
        (e.rel, e.target)
        for e in transaction.project.links(item.id)
        if e.rel in (*CUES, rels.TAG)
        or (e.rel in (rels.REVISES, rels.DERIVED) and public.item(e.target))
    ]
    copies = (
        e
        for old in earlier(transaction.project, item)
        for e in watching.later(transaction.project, old)
    )
    links += [(rels.REVISES, each.id) for each in copies if each.scope == "public"]
    copy = draft(transaction, "public", item.title, item.body, [*links, (PROMOTED, item.scope)])
    # A global skill still serves the person's other projects.
    if item.scope == "private":
        transaction.link("private", copy.id, rels.REVISES, item.id)
    return copy


def same(project: Project, scope: str, name: str, body: str) -> Item | None:
    called = project.tree(scope).items(kind="skill", state=STANDING, title=name)
    return next((skill for skill in called if skill.body == body), None)


def listing(project: Project, state: str | None = None) -> Skills:
    return Skills(
        [
            Skill.of(item)
            for tree in project.require().trees()
            for item in tree.items(kind="skill", state=state)
        ]
    )


def consult(project: Project, actor: Actor, name: str | None) -> Skills:
    """The adopted skills by name, or one in full, which is noted in the private tree."""
    if not name:
        items = [
            e for tree in project.require().trees() for e in tree.items(kind="skill", in_force=True)
        ]
        return Skills([Skill.of(each)._replace(body="") for each in items])
    with Transaction(project, actor) as transaction:
        item = find(project, name)
        transaction.add("private", "skill.consulted", item.id, {})
    return Skills([Skill.of(item)])


def earlier(project: Project, item: Item) -> list[Item]:
    """The versions that a skill revises, newest first, with the originals of a promoted one."""
    reach, found = {item.scope, *["private"] * (item.scope == "public")}, [item]
    for each in found:
        links = (e for e in project.links(each.id) if e.rel == rels.REVISES and e.scope in reach)
        older = filter(None, (project.item(link.target, link.scope) for link in links))
        found += [e for e in older if e.kind == "skill" and e.scope in reach and e not in found]
    return found[1:]


def hint(item: Item) -> list[str]:
    action = NEXT.get(item.state)
    return [f"Next: mnema skill move {action} {item.label} --note WHY"] if action else []


def _adopt(transaction: Transaction, item: Item, note: str | None) -> list[str]:
    if item.state != "reviewed" or not note:
        raise MnemaError(
            f"to adopt {wording.named(item)}, which is {item.state}, review it first, and give a note"
        )
    older, why = earlier(transaction.project, item), f"Revised by {item.id}"
    report = evaluation.commit(transaction, item, note, [each for each in older if each.in_force])
    for each in older:
        if each.in_force:
            check_in_force(transaction.project, transaction.actor, each, "deprecate")
            tasks.step(transaction, each, "deprecate", {"reason": why})
        elif each.state in NEXT:
            tasks.step(transaction, each, "reject", {"note": why})
    return [
        _passed(report),
        *(f"It replaces {wording.named(each)}." for each in older if each.in_force),
    ]


def _passed(report: evaluation.Report) -> str:
    return (
        f"It passed the gate: {report.canaries} canaries and {report.guards} guards hold, and "
        f"{report.recalled_after} of {report.contexts} correction contexts recall their fix "
        f"({report.recalled_before} before)."
    )
