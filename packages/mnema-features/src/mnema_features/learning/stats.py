"""Counts what is captured and recalled."""

from collections import Counter

from attrs import frozen

from mnema.sdk import NOTES, Project, queries, session_log, text
from mnema_features.recall import CUES

MAX_LISTED = 10
WEEK_SECONDS = 7 * 86_400


@frozen
class Stats:
    """Counts of capture and recall. Those of sessions come from this machine's session logs."""

    captured: dict[str, int]
    captured_this_week: dict[str, int]
    notes_without_cues: int
    sessions: int
    sessions_with_recall: int
    recalled: int
    most_edited: dict[str, int]


def stats(project: Project) -> Stats:
    """The counts for a project."""
    trees, logs = project.require().trees(), session_log.newest(project.root)

    def captured(since: str) -> dict[str, int]:
        return dict(sum((Counter(queries.count_by_kind(tree, since)) for tree in trees), Counter()))

    edits = Counter(path for log in logs for path in log.paths)
    return Stats(
        captured=captured(""),
        captured_this_week=captured(text.timestamp(-WEEK_SECONDS)),
        notes_without_cues=sum(queries.count_unlinked(tree, NOTES, CUES) for tree in trees),
        sessions=len(logs),
        sessions_with_recall=sum(1 for log in logs if log.sent),
        recalled=sum(len(log.sent) for log in logs),
        most_edited=dict(edits.most_common(MAX_LISTED)),
    )
