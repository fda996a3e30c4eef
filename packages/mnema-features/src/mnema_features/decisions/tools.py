"""The tools for decisions. A docstring here is what the model reads."""

from typing import Any, Literal

from mnema.sdk import Scope, rels
from mnema.sdk.tools import ToolContext, synonyms
from mnema_features.decisions import decisions
from mnema_features.decisions.guards import listed
from mnema_features.recall.cues import CUE_SYNONYMS


@synonyms(
    title="decision name",
    rationale="reason why body",
    alternatives="alternative alternatives_considered",
    paths="governs path files at",
    guards="guard rules",
    recall=CUE_SYNONYMS["recall"],
    situations=CUE_SYNONYMS["situations"],
)
def record_decision(
    call: ToolContext,
    title: str,
    rationale: str,
    alternatives: str | None = None,
    paths: list[str] | None = None,
    scope: Scope | None = None,
    guards: list[dict[str, Any]] | dict[str, Any] | None = None,
    rule: str | None = None,
    situations: list[str] | None = None,
    recall: list[str] | None = None,
    *,
    asks: list[str] | None = None,
    refuses: list[str] | None = None,
    valid_from: str | None = None,
    valid_until: str | None = None,
) -> object:
    """Propose a lasting decision: what, why, what was turned down, and the paths it governs. rule:
    what to do, in a sentence or two. Give three situations, as for capture_memory.

    guards are enforced once a person accepts: {rel, target, in?, except?, instead?}. rel:
    refuses-content or asks-about-content (target: RE2 regex, or ast-grep pattern with syntax:
    LANGUAGE; needs example), requires-content, refuses-a-write (target: path; generated_by?),
    refuses-a-command (matching?: regex), requires-check (target: command to pass).
    """
    return decisions.record(
        call.project,
        call.actor,
        title,
        rationale,
        alternatives,
        paths={rels.GOVERNS: paths or (), rels.ASKS: asks or (), rels.REFUSES: refuses or ()},
        valid=(valid_from, valid_until),
        scope=scope or call.project.main_scope,
        cwd=call.cwd,
        guards=listed(guards),
        rule=rule,
        recall=recall or (),
        situations=situations or (),
    )


@synonyms(
    id="ids old decision decision_id adr",
    action="move transition",
    by="new successor superseded_by",
    reason="why",
)
def decision_transition(
    call: ToolContext,
    id: str,
    action: Literal["accept", "reject", "supersede"],
    note: str | None = None,
    by: str | None = None,
    reason: str | None = None,
    *,
    carry: bool = False,
) -> object:
    """Accept or reject (note), or supersede (by, reason). Accept only what the person chose."""
    if action != "supersede":
        call.unused(action, by=by, carry=carry)
        return decisions.move(call.project, call.actor, action, [id], note or reason)[0]
    return decisions.supersede(call.project, call.actor, id, by or None, reason or note, carry)
