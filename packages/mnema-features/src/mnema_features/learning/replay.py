"""Looking back: one run with what was learnt since, and whether the loop turns at all."""

from typing import NamedTuple

from mnema.sdk import Item, Project, lookup, visibility
from mnema_features.history import history
from mnema_features.learning.premortem import related
from mnema_features.work import runs

MOST = 10


class Replay(NamedTuple):
    """`recorded` shows each entry of the run as it stands today."""

    run: runs.Run
    events: list[history.Event]
    recorded: list[Item]
    learnt_since: list[Item]


def replay(project: Project, name: str) -> Replay:
    item = lookup.find(project, name, "run")
    run, own = runs.view(project, item), history.timeline(project, item.id).events
    ended = next((each.at for each in own if each.kind == "run.ended"), "~")
    events = history.events(project, lambda tree: tree.events.of_run(item, ended))
    made = (project.item(id) for id in dict.fromkeys(each.subject for each in events))
    recorded = [each for each in made if each and each.id != item.id]
    about = " ".join(filter(None, [run.goal, run.summary, *(each.headline for each in recorded)]))
    later = [
        e
        for e in related(project, about)
        if e.at > item.at and e not in recorded and visibility.recalled(e)
    ]
    return Replay(run, events, recorded, later[:MOST])
