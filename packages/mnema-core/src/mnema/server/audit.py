"""The tools that audit the record. A docstring here is what the model reads."""

from typing import Literal

from mnema.features import audit, refs
from mnema.features.audit.accountability import accountability
from mnema.features.audit.antipatterns import antipatterns
from mnema.features.audit.exposure import exposure
from mnema.server.door import Door, Visit


def register(door: Door) -> None:
    for tool in (
        audit_timeline,
        audit_refs,
        audit_accountability,
        audit_exposure,
        audit_antipatterns,
    ):
        door.reads(tool)


def audit_timeline(visit: Visit, id: str) -> object:
    """An entry's events."""
    return audit.timeline(visit.project, id)


def audit_refs(
    visit: Visit, id: str, direction: Literal["both", "out", "in"] = "both", depth: int = 1
) -> object:
    """Links to and from an entry."""
    return refs.refs(visit.project, id, direction, depth)


def audit_accountability(
    visit: Visit,
    from_: str | None = None,
    to: str | None = None,
    who: str | None = None,
    which: str | None = None,
) -> object:
    """Who and which agent wrote what, between ISO dates."""
    return accountability(visit.project, from_, to, who, which)


def audit_exposure(visit: Visit) -> object:
    """Entries that hold a credential."""
    return exposure(visit.project)


def audit_antipatterns(visit: Visit) -> object:
    """Reopened tasks, unended runs, self-accepted decisions and the like."""
    return antipatterns(visit.project, visit.actor)
