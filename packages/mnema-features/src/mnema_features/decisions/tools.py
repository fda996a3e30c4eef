"""The tools for decisions. A docstring here is what the model reads."""

from typing import Literal

from mnema.sdk import Scope, rels
from mnema.sdk.tools import ToolContext
from mnema_features.decisions import decisions


def record_decision(
    call: ToolContext,
    title: str,
    rationale: str,
    alternatives: str | None = None,
    paths: list[str] | None = None,
    scope: Scope | None = None,
) -> object:
    """Propose a lasting decision: what, why, what was turned down, and the paths it governs."""
    return decisions.record(
        call.project,
        call.actor,
        title,
        rationale,
        alternatives,
        paths={rels.GOVERNS: paths or ()},
        scope=scope or "public",
        cwd=call.cwd,
    )


def decision_transition(
    call: ToolContext,
    id: str,
    action: Literal["accept", "reject", "supersede"],
    note: str | None = None,
    by: str | None = None,
    reason: str | None = None,
) -> object:
    """Accept or reject (note), or supersede (by, reason). Accept only what the person chose."""
    if action != "supersede":
        return decisions.move(call.project, call.actor, action, [id], note or reason)[0]
    return decisions.supersede(call.project, call.actor, id, by or None, reason or note)
