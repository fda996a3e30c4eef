"""Lists and answers flags: claims that deserve a second look. None is ever retired by itself."""

import re
from collections.abc import Iterator

from attrs import frozen

from mnema.sdk import (
    ENDED,
    NOTES,
    Actor,
    MnemaError,
    Project,
    Transaction,
    content,
    errors,
    files,
    lookup,
    short,
    text,
    visibility,
    wording,
)
from mnema.sdk.results import AboutItem, WriteResult
from mnema_features.canaries import canaries
from mnema_features.canaries.canaries import Trigger
from mnema_features.learning.stale_evidence import (
    COMMON_QUESTIONS,
    QUESTIONS,
    WEIGHED,
    Doubt,
    find_doubts,
    flag_subject,
    weighed,
)

RETIRED = (*ENDED, "sealed")
QUOTED_PROMPT = r"""\bprompt:? ["'“]([^"'”]+)["'”]"""
PATH = r"(?<![\w/:.])(?!and/or)[\w.-]+(?:/[\w.*-]*[\w*])+"


@frozen
class Flag(AboutItem):
    """A claim with the evidence against it. `subject` is the id of the item that makes it."""

    id: str
    reason: str
    subject: str
    claim: str
    text: str
    evidence: list[str]
    questions: list[str]


@frozen
class Flags:
    """The flags with evidence that nobody has weighed."""

    flags: list[Flag]


def open_flags(project: Project) -> Flags:
    """The flags that wait for an answer."""
    return Flags([_flag(doubt) for doubt in _unweighed(project.require())])


def show(project: Project, name: str) -> Flag:
    """One open flag."""
    return _flag(_find(project.require(), name))


def dismiss(project: Project, actor: Actor, name: str, reason: str | None) -> WriteResult:
    """Set a flag aside until there is new evidence."""
    reason = content("reason", reason)
    # Finding a flag reads git's log, which must not hold up other writers.
    doubt = _find(project.require(), name)
    with Transaction(project, actor) as transaction:
        scope = _close(transaction, doubt, {"dismissed": reason})
    summary = f"Dismissed {_flag_id(doubt)}. It returns only on new evidence."
    return WriteResult(_flag_id(doubt), summary, scope=scope)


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
    """Answer a flag with a successor and a prediction. A prompt or a path becomes a canary."""
    by, prediction = content("successor", by), content("prediction", prediction)
    doubt = _find(project.require(), name)
    with Transaction(project, actor) as transaction:
        successor = lookup.find(project, by)
        is_claim = successor.kind in (*NOTES, "decision", "skill")
        if successor.id == doubt.item.id or successor.state in RETIRED or not is_claim:
            advice = "record a new decision, skill or note first"
            raise MnemaError(f"{wording.named(successor)} cannot succeed it; {advice}")
        if prediction.casefold() in (doubt.item.title.casefold(), doubt.item.body.casefold()):
            raise MnemaError("the prediction only repeats the claim; say what will now be seen")
        answer = {"resolved-by": successor.id, "predicts": prediction}
        scope, notes = _close(transaction, doubt, answer, successor.scope), []
        for typed in _triggers(prompt, path, prediction):
            stored = canaries.draft(transaction, successor, typed, cwd, successor.scope)
            notes.append(f'A canary now holds that "{text.line(stored.text, 80)}" brings it back.')
    if visibility.recalled(doubt.item):
        notes.append(f"{wording.named(doubt.item)} still stands until someone retires it.")
    if doubt.reason == "rivals":
        notes.append("Each rival still stands until someone retracts or supersedes it.")
    summary = f"Resolved {_flag_id(doubt)} by {wording.named(successor)}"
    return WriteResult(_flag_id(doubt), summary, scope=scope, notes=notes)


def _triggers(prompt: str | None, path: str | None, prediction: str) -> list[Trigger]:
    """The prompt and the path that were given or, failing both, that a prediction names."""
    if not prompt and not path:
        prompt = next(iter(re.findall(QUOTED_PROMPT, prediction)), None)
        path = next(iter(re.findall(PATH, prediction)), None)
    return [Trigger(kind, typed) for kind, typed in (("prompt", prompt), ("path", path)) if typed]


def _unweighed(project: Project) -> Iterator[Doubt]:
    for doubt in find_doubts(project):
        seen = {link.target for link in weighed(project, doubt.reason, doubt.item)}
        if any(files.checksum(evidence.id) not in seen for evidence in doubt.evidence):
            yield doubt


def _find(project: Project, name: str) -> Doubt:
    """The open flag with an id, or the only one on the item with that name."""
    doubts = list(_unweighed(project))
    ids = {item.id for item in lookup.matches(project, content("flag", name))}
    found = [doubt for doubt in doubts if _flag_id(doubt) == name]
    found = found or [doubt for doubt in doubts if doubt.item.id in ids]
    if len(found) == 1:
        return found[0]
    choices = ", ".join(map(_flag_id, found))
    advice = f"give one of {choices}" if found else "`mnema ruminate list` shows them"
    raise errors.NotFoundError(f"{text.line(name, 60)!r} does not name one open flag; {advice}")


def _close(transaction: Transaction, doubt: Doubt, answer: dict[str, str], *scopes: str) -> str:
    """Store an answer and what was weighed. Returns the tree: public only if all of that is."""
    if doubt.reason == "quarantined":
        transaction.actor.must_be_person("Reviewing quarantined text", "mnema review")
    involved = {doubt.item.scope, *scopes, *(evidence.scope for evidence in doubt.evidence)}
    scope = "public" if involved == {"public"} else "private"
    in_view = [(WEIGHED, files.checksum(evidence.id)) for evidence in doubt.evidence]
    for rel, target in (*answer.items(), *in_view):
        transaction.link(scope, flag_subject(doubt.reason, doubt.item), rel, target)
    return scope


def _flag(doubt: Doubt) -> Flag:
    item = doubt.item.safe()
    return Flag(
        id=_flag_id(doubt),
        reason=doubt.reason,
        subject=item.id,
        claim=wording.cite(item),
        text=item.body,
        evidence=[evidence.text for evidence in doubt.evidence],
        questions=QUESTIONS[doubt.reason] + COMMON_QUESTIONS,
        item=item,
    )


def _flag_id(doubt: Doubt) -> str:
    return f"{doubt.reason}-{short(doubt.item.id)}"
