"""The tools that audit the record. A docstring here is what the model reads."""

from typing import Literal

from mnema.sdk.tools import ToolContext, synonyms
from mnema_features.audit import refs, timeline
from mnema_features.audit.accountability import accountability
from mnema_features.audit.antipatterns import antipatterns
from mnema_features.audit.exposure import exposure


@synonyms(id="entry entry_id record_id label adr subject")
def audit_timeline(call: ToolContext, id: str) -> object:
    """An entry's events."""
    return timeline.timeline(call.project, id)


@synonyms(id="entry entry_id record_id label adr subject")
def audit_refs(
    call: ToolContext, id: str, direction: Literal["both", "out", "in"] = "both", depth: int = 1
) -> object:
    """Links to and from an entry."""
    return refs.refs(call.project, id, direction, depth)


@synonyms(from_="since after", to="until before", who="person author", which="agent")
def audit_accountability(
    call: ToolContext,
    from_: str | None = None,
    to: str | None = None,
    who: str | None = None,
    which: str | None = None,
) -> object:
    """Who and which agent wrote what, between ISO dates."""
    return accountability(call.project, from_, to, who, which)


def audit_exposure(call: ToolContext) -> object:
    """Entries that hold a credential."""
    return exposure(call.project)


def audit_antipatterns(call: ToolContext) -> object:
    """Reopened tasks, unended runs, self-accepted decisions and the like."""
    return antipatterns(call.project, call.actor)
