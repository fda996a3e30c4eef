"""The tools of the learning loop. A docstring here is what the model reads."""

from typing import Literal

from mnema.features.learning import corrections, rumination
from mnema.features.learning import premortem as foresight
from mnema.features.learning import skills as skilling
from mnema.features.notes.cues import Cues
from mnema.server.decisions import Scope
from mnema.server.door import Door, Visit
from mnema.server.notes import Strings


def register(door: Door) -> None:
    door.reads(premortem)
    for write in (record_correction, skills, create_skill, skill_transition, ruminate):
        door.writes(write)


def record_correction(
    visit: Visit,
    tried: str,
    wrong_because: str,
    fix: str,
    when: str | None = None,
    tags: Strings = None,
    recall: Strings = None,
    at: Strings = None,
    before: Strings = None,
    replaces: str | None = None,
    scope: Scope | None = None,
) -> object:
    """Record a mistake you were corrected for. Cues as for capture_memory."""
    cues = Cues(recall or (), at or (), before or (), tags or ())
    return corrections.correct(
        visit.project,
        visit.actor,
        tried,
        wrong_because,
        fix,
        when,
        cues,
        scope=scope,
        replaces=replaces,
        cwd=visit.cwd,
    )


def premortem(visit: Visit, plan: str, budget: int = 800) -> object:
    """Before a large change: how similar attempts failed, and the rules it touches."""
    return foresight.premortem(visit.project, plan, budget).text


def skills(visit: Visit, id: str | None = None) -> object:
    """List the adopted skills, or read one."""
    return skilling.consult(visit.project, visit.actor, id)


def create_skill(
    visit: Visit,
    name: str,
    body: str,
    recall: Strings = None,
    at: Strings = None,
    before: Strings = None,
    revises: str | None = None,
    scope: Scope | None = None,
) -> object:
    """Propose a reusable way of working, or a new version of one."""
    cues = Cues(recall or (), at or (), before or ())
    return skilling.create(
        visit.project, visit.actor, name, body, cues, revises=revises, scope=scope, cwd=visit.cwd
    )


def skill_transition(
    visit: Visit,
    id: str,
    action: Literal["review", "adopt", "reject", "deprecate"],
    note: str | None = None,
    reason: str | None = None,
) -> object:
    """Move a skill (note; reason to deprecate). Adopting must pass the evaluation gate."""
    return skilling.move(visit.project, visit.actor, action, id, note, reason)


def ruminate(
    visit: Visit,
    action: Literal["list", "show", "resolve", "dismiss"] = "list",
    id: str = "",
    by: str | None = None,
    prediction: str | None = None,
    prompt: str | None = None,
    path: str | None = None,
    reason: str | None = None,
) -> object:
    """Claims with evidence against them. resolve needs by and prediction; dismiss, a reason."""
    project, actor, cwd = visit
    if action == "resolve":
        return rumination.resolve(project, actor, id, by, prediction, prompt, path, cwd)
    if action == "dismiss":
        return rumination.dismiss(project, actor, id, reason)
    return rumination.show(project, id) if action == "show" else rumination.queue(project)
