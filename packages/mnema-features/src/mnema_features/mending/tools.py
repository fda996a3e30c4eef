"""The tool for mending a decision. A docstring here is what the model reads."""

from typing import Literal

from mnema.sdk.tools import ToolContext, synonyms
from mnema_features.mending import amending, retiring


@synonyms(id="decision decision_id adr", reason="why note")
def change_decision(
    call: ToolContext,
    id: str,
    action: Literal["amend", "retire", "restore"],
    reason: str | None = None,
    title: str | None = None,
    rationale: str | None = None,
    rule: str | None = None,
    *,
    alternatives: str | None = None,
) -> object:
    """Amend a decision's text, or retire or restore it. One a person accepted waits for them."""
    given = {"title": title, "rule": rule, "rationale": rationale, "alternatives": alternatives}
    # Models fill the arguments that they do not mean with empty text.
    given = {field: said or None for field, said in given.items()}
    if action == "amend":
        return amending.amend(call.project, call.actor, id, given, reason)
    call.unused(action, **given)
    change = retiring.retire if action == "retire" else retiring.restore
    return change(call.project, call.actor, id, reason)
