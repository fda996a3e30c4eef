"""One entry's events, as many as a model should be sent."""

from attrs import frozen

from mnema.sdk import Project, lookup
from mnema_features.audit import MAX_RESULTS
from mnema_features.history import history


@frozen
class BoundedTimeline(history.Timeline):
    """An entry's newest events, and how many older ones there are."""

    omitted: int


def timeline(project: Project, name: str) -> BoundedTimeline:
    """An entry's newest events, oldest first."""
    item = lookup.find(project, name)
    events = history.events_of(project, item)
    return BoundedTimeline(events[-MAX_RESULTS:], len(events[:-MAX_RESULTS]), item=item)
