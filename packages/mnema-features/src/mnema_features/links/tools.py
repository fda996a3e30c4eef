"""The tools for links. A docstring here is what the model reads."""

from mnema.sdk import Scope
from mnema.sdk.tools import ToolContext, synonyms
from mnema_features.links import links


@synonyms(subject="id source from", target="to path", rel="relation relationship type")
def link_knowledge(
    call: ToolContext, subject: str, target: str, rel: str, scope: Scope | None = None
) -> object:
    """Link an entry to a path (rel: governs; on a proposed decision also asks-for-a-person,
    refuses-a-write) or to an entry (relates-to, derived-from, contradicts).
    """
    return links.link(call.project, call.actor, subject, target, rel, call.cwd, scope)


@synonyms(
    subject="id source from",
    target="to path",
    rel="relation relationship type",
    reason="why note",
)
def retract_link(call: ToolContext, subject: str, target: str, rel: str, reason: str) -> object:
    """Withdraw a link. Only a person can withdraw a guard."""
    return links.unlink(call.project, call.actor, subject, target, rel, reason, call.cwd)
