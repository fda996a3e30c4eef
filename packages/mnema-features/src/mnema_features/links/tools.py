"""The tools for links. A docstring here is what the model reads."""

from mnema.sdk import Scope
from mnema.sdk.tools import ToolContext
from mnema_features.links import links


def link_knowledge(
    call: ToolContext, subject: str, target: str, rel: str, scope: Scope | None = None
) -> object:
    """Link an entry to a path (rel: governs; on a proposed decision also asks-for-a-person,
    refuses-a-write) or to an entry (relates-to, derived-from, contradicts).
    """
    return links.link(call.project, call.actor, subject, target, rel, call.cwd, scope)


def retract_link(call: ToolContext, subject: str, target: str, rel: str, reason: str) -> object:
    """Withdraw a link. Only a person can withdraw a guard."""
    return links.unlink(call.project, call.actor, subject, target, rel, reason, call.cwd)
