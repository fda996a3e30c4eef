"""Looking back: one run with what was learnt since, and whether the loop turns at all."""

from collections import Counter
from typing import NamedTuple

from mnema.features import history, runs
from mnema.features.learning.premortem import related
from mnema.hooks import journal
from mnema.index.tree import marks
from mnema.model.items import CUES, NOTES, Item
from mnema.project import lookup, serving
from mnema.project.act import now
from mnema.project.trees import Project

MOST = 10
WEEK = 7 * 86_400


class Replay(NamedTuple):
    """`recorded` shows each entry of the run as it stands today."""

    run: runs.Run
    events: list[history.Event]
    recorded: list[Item]
    learnt_since: list[Item]


class Stats(NamedTuple):
    """What concerns sessions comes from the journal, which is disposable and of this machine."""

    captured: dict[str, int]
    captured_this_week: dict[str, int]
    notes_without_cues: int
    sessions: int
    sessions_with_recall: int
    recalled: int
    most_edited: dict[str, int]


def replay(project: Project, name: str) -> Replay:
    item = lookup.find(project, name, "run")
    run, own = runs.view(project, item), history.timeline(project, item.id).events
    ended = next((each.at for each in own if each.kind == "run.ended"), "~")
    within = "at BETWEEN ? AND ? AND (subject = ? "
    within += "OR json_extract(CAST(body AS TEXT), '$.run') IN (?, ?))"
    events = history.events(project, within, item.at, ended, item.id, item.id, item.run or item.id)
    made = (project.item(id) for id in dict.fromkeys(each.subject for each in events))
    recorded = [each for each in made if each and each.id != item.id]
    about = " ".join(filter(None, [run.goal, run.summary, *(each.headline for each in recorded)]))
    later = [
        e
        for e in related(project, about)
        if e.at > item.at and e not in recorded and serving.recalled(e)
    ]
    return Replay(run, events, recorded, later[:MOST])


def stats(project: Project) -> Stats:
    trees, pages = project.require().trees(), journal.pages(project.root)

    def captured(since: str) -> dict[str, int]:
        sql = "SELECT kind, count(*) FROM items WHERE at > ? GROUP BY kind"
        return dict(sum((Counter(dict(tree.rows(sql, (since,)))) for tree in trees), Counter()))

    cued = f"SELECT 1 FROM links WHERE subject = id AND +rel IN ({marks(CUES)})"
    bare = f"kind IN ({marks(NOTES)}) AND state = 'active' AND NOT EXISTS ({cued})"
    return Stats(
        captured(""),
        captured(now(-WEEK)),
        sum(tree.count("items", bare, *NOTES, *CUES) for tree in trees),
        len(pages),
        sum(bool(page.sent) for page in pages),
        sum(len(page.sent) for page in pages),
        dict(Counter(path for page in pages for path in page.paths).most_common(MOST)),
    )
