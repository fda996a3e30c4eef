"""The tools for decisions and rules. A docstring here is what the model reads."""

from typing import Literal

from mnema.errors import MnemaError
from mnema.features import brief, decisions, history, links, why
from mnema.model.items import GOVERNS
from mnema.server.door import Door, Visit

Scope = Literal["public", "private", "global"]


def register(door: Door) -> None:
    for tool in (bootstrap, read_record, governing_rules, rules_before_an_edit):
        door.reads(tool)
    for write in (record_decision, decision_transition, link_knowledge, retract_link):
        door.writes(write)


def bootstrap(visit: Visit) -> object:
    """The decisions in force and the guarded paths."""
    return brief.brief(visit.project).text


def read_record(visit: Visit, id: str) -> object:
    """One entry in full, with links and history. id may be a label such as ADR-1."""
    return history.show(visit.project, id)


def governing_rules(visit: Visit, path: str) -> object:
    """The rules over a path, and the verdict on writing there."""
    return why.why(visit.project, path, visit.cwd)


def rules_before_an_edit(visit: Visit, path: str) -> object:
    """What the pre-edit hook would say of a path; {} if nothing."""
    return brief.before_an_edit(visit.project, path, visit.cwd)


def record_decision(
    visit: Visit,
    title: str,
    rationale: str,
    alternatives: str | None = None,
    paths: list[str] | None = None,
    scope: Scope | None = None,
) -> object:
    """Propose a lasting decision: what, why, what was turned down, and the paths it governs."""
    said, governed = (title, rationale, alternatives), {GOVERNS: paths or ()}
    return decisions.record(
        visit.project, visit.actor, *said, paths=governed, scope=scope or "public", cwd=visit.cwd
    )


def decision_transition(
    visit: Visit,
    id: str,
    action: Literal["accept", "reject", "supersede"],
    note: str | None = None,
    by: str | None = None,
    reason: str | None = None,
) -> object:
    """Accept or reject (note), or supersede (by, reason). Accept only what the person chose."""
    if action != "supersede":
        return decisions.move(visit.project, visit.actor, action, [id], note or reason)[0]
    if not by:
        raise MnemaError("to supersede a decision, name its successor in `by`")
    return decisions.supersede(visit.project, visit.actor, id, by, reason or note)


def link_knowledge(
    visit: Visit, subject: str, target: str, rel: str, scope: Scope | None = None
) -> object:
    """Link an entry to a path (rel: governs; on a proposed decision also asks-for-a-person,
    refuses-a-write) or to an entry (relates-to, derived-from, contradicts).
    """
    return links.link(visit.project, visit.actor, subject, target, rel, visit.cwd, scope)


def retract_link(visit: Visit, subject: str, target: str, rel: str, reason: str) -> object:
    """Withdraw a link. Only a person can withdraw a guard."""
    return links.unlink(visit.project, visit.actor, subject, target, rel, reason, visit.cwd)
