"""Whether capture and recall are happening."""

from collections import Counter
from typing import NamedTuple

from mnema.sdk import NOTES, Project, queries, session_log, text
from mnema_features.recall import CUES

MAX_LISTED = 10
WEEK = 7 * 86_400


class Stats(NamedTuple):
    """What concerns sessions comes from the journal, which is disposable and of this machine."""

    captured: dict[str, int]
    captured_this_week: dict[str, int]
    notes_without_cues: int
    sessions: int
    sessions_with_recall: int
    recalled: int
    most_edited: dict[str, int]


def stats(project: Project) -> Stats:
    trees, pages = project.require().trees(), session_log.newest(project.root)

    def captured(since: str) -> dict[str, int]:
        return dict(sum((Counter(queries.count_by_kind(tree, since)) for tree in trees), Counter()))

    return Stats(
        captured(""),
        captured(text.timestamp(-WEEK)),
        sum(queries.count_unlinked(tree, NOTES, CUES) for tree in trees),
        len(pages),
        sum(bool(page.sent) for page in pages),
        sum(len(page.sent) for page in pages),
        dict(Counter(path for page in pages for path in page.paths).most_common(MAX_LISTED)),
    )
