"""Questions asked of the whole record. Each answer is bounded, and counts what it left out."""

from typing import NamedTuple

from mnema.sdk import Project, lookup
from mnema_features.history import history

MOST = 100


class Timeline(NamedTuple):
    events: list[history.Event]
    omitted: int


def timeline(project: Project, name: str) -> Timeline:
    """An entry's newest events, oldest first."""
    events = history.timeline(project, lookup.find(project, name).id).events
    return Timeline(events[-MOST:], len(events[:-MOST]))
