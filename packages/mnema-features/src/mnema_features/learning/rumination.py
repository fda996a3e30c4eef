"""The queue of claims that deserve a second look. Nothing in it is ever retired by itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import (
    NOTES,
    Actor,
    MnemaError,
    Project,
    Transaction,
    content,
    errors,
    files,
    lookup,
    text,
    visibility,
    wording,
)
from mnema.sdk.results import WriteResult
from mnema_features.canaries import canaries
from mnema_features.learning import stale_evidence
from mnema_features.learning.stale_evidence import Doubt

WEIGHED = "weighed"
RETIRED = ("retracted", "rejected", "superseded", "deprecated", "sealed")


class Flag(NamedTuple):
    id: str
    reason: str
    subject: str
    claim: str
    text: str
    evidence: list[str]
    questions: list[str]


class Queue(NamedTuple):
    flags: list[Flag]


def queue(project: Project) -> Queue:
    return Queue([_flag(doubt) for doubt in _open(project.require())])


def show(project: Project, name: str) -> Flag:
    return _flag(_find(project.require(), name))


def dismiss(project: Project, actor: Actor, name: str, reason: str | None) -> WriteResult:
    reason = content("reason", reason)
    with Transaction(project.require(), actor) as transaction:
        doubt = _find(project, name)
        scope = _close(transaction, doubt, {"dismissed": reason})
    return WriteResult(
        _id(doubt), f"Dismissed {_id(doubt)}. It returns only on new evidence.", scope=scope
    )


def resolve(
    project: Project,
    actor: Actor,
    name: str,
    by: str | None,
    prediction: str | None,
    prompt: str | None = None,
    path: str | None = None,
    cwd: str = ".",
) -> WriteResult:
    """Answer a flag with a successor, and with what that predicts."""
    by, prediction = content("successor", by), content("prediction", prediction)
    with Transaction(project.require(), actor) as transaction:
        doubt, successor = _find(project, name), lookup.find(project, by)
        if (
            successor.id == doubt.item.id
            or successor.state in RETIRED
            or successor.kind not in (*NOTES, "decision", "skill")
        ):
            raise MnemaError(
                f"{wording.named(successor)} cannot succeed it; record a new decision, skill or note first"
            )
        if prediction.casefold() in (doubt.item.title.casefold(), doubt.item.body.casefold()):
            raise MnemaError("the prediction only repeats the claim; say what will now be seen")
        scope = _close(
            transaction,
            doubt,
            {"resolved-by": successor.id, "predicts": prediction},
            successor.scope,
        )
        triggers = {"prompt": prompt, "path": path} if prompt or path else _named_in(prediction)
        made = [
            canaries.draft(transaction, successor, kind, each, cwd, successor.scope)
            for kind, each in triggers.items()
            if each
        ]
    notes = [f'A canary now holds that "{text.line(each, 80)}" brings it back.' for each in made]
    if visibility.recalled(doubt.item):
        notes.append(f"{wording.named(doubt.item)} still stands until someone retires it.")
    return WriteResult(
        _id(doubt), f"Resolved {_id(doubt)} by {wording.named(successor)}", scope=scope, notes=notes
    )


def _named_in(prediction: str) -> dict[str, str | None]:
    prompt = re.search(r"""\bprompt:? ["'“]([^"'”]+)["'”]""", prediction)
    path = re.search(r"(?<![\w/:.])(?!and/or)[\w.-]+(?:/[\w.*-]*[\w*])+", prediction)
    return {"prompt": prompt and prompt[1], "path": path and path[0]}


def _open(project: Project) -> Iterator[Doubt]:
    for doubt in stale_evidence.stale_evidence(project):
        weighed = {e.target for e in project.links(_subject(doubt)) if e.rel == WEIGHED}
        if any(files.checksum(each.id) not in weighed for each in doubt.evidence):
            yield doubt


def _find(project: Project, name: str) -> Doubt:
    """By the flag's id, or by the name of the item if it has only one flag."""
    every = list(_open(project))
    ids = {each.id for each in lookup.matches(project, content("flag", name))}
    found = [e for e in every if _id(e) == name] or [e for e in every if e.item.id in ids]
    if len(found) != 1:
        which = (
            f"give one of {', '.join(map(_id, found))}"
            if found
            else "`mnema ruminate list` shows them"
        )
        raise errors.NotFoundError(f"{text.line(name, 60)!r} does not name one open flag; {which}")
    return found[0]


def _close(transaction: Transaction, doubt: Doubt, said: dict[str, str], *scopes: str) -> str:
    """Note what was weighed, in the public tree only if all of it is public."""
    if doubt.reason == "quarantined":
        transaction.actor.must_be_person("Reviewing quarantined text", "mnema review")
    involved = {doubt.item.scope, *scopes, *(each.scope for each in doubt.evidence)}
    scope = "public" if involved == {"public"} else "private"
    for rel, target in (
        *said.items(),
        *((WEIGHED, files.checksum(each.id)) for each in doubt.evidence),
    ):
        transaction.link(scope, _subject(doubt), rel, target)
    return scope


def _flag(doubt: Doubt) -> Flag:
    item, questions = (
        doubt.item.safe(),
        stale_evidence.QUESTIONS[doubt.reason] + stale_evidence.ALWAYS,
    )
    return Flag(
        _id(doubt),
        doubt.reason,
        item.id,
        wording.cite(item),
        item.body,
        [e.text for e in doubt.evidence],
        questions,
    )


def _id(doubt: Doubt) -> str:
    return f"{doubt.reason}-{doubt.item.id[-8:]}"


def _subject(doubt: Doubt) -> str:
    return f"flag:{doubt.reason}:{doubt.item.id}"
