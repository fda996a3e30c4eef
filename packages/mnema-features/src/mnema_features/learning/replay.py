"""Retells a past run, with what was learnt since."""

from attrs import frozen

from mnema.sdk import Item, Project, lookup, visibility
from mnema_features.history import history
from mnema_features.learning.premortem import related_items
from mnema_features.work import runs

MAX_LISTED = 10


@frozen
class Replay:
    """A past run. `recorded` shows each entry that it made as that stands today."""

    run: runs.Run
    events: list[history.Event]
    recorded: list[Item]
    learnt_since: list[Item]


def replay(project: Project, name: str) -> Replay:
    """The replay of the run with an id."""
    item = lookup.find(project, name, "run")
    run, own = runs.view(project, item), history.timeline(project, item.id).events
    # "~" sorts after every timestamp.
    ended = next((event.at for event in own if event.kind == "run.ended"), "~")
    events = history.events(project, lambda tree: tree.events.of_run(item, ended))
    subjects = dict.fromkeys(event.subject for event in events if event.subject != item.id)
    recorded = [made for made in map(project.item, subjects) if made]
    about = " ".join(filter(None, [run.goal, run.summary, *(made.headline for made in recorded)]))
    later = [other for other in related_items(project, about) if other.at > item.at]
    learnt = [other for other in later if other not in recorded and visibility.recalled(other)]
    return Replay(run, events, recorded, learnt[:MAX_LISTED])
