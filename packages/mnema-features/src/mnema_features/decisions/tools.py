"""The tools for decisions and rules. A docstring here is what the model reads."""

from typing import Literal

from mnema.sdk import MnemaError, Scope, rels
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
    said, governed = (title, rationale, alternatives), {rels.GOVERNS: paths or ()}
    return decisions.record(
        call.project, call.actor, *said, paths=governed, scope=scope or "public", cwd=call.cwd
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
    if not by:
        raise MnemaError("to supersede a decision, name its successor in `by`")
    return decisions.supersede(call.project, call.actor, id, by, reason or note)
