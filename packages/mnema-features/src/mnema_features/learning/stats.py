"""Whether capture and recall are happening."""

from collections import Counter
from typing import NamedTuple

from mnema.index.tree import placeholders
from mnema.model import rels
from mnema.model.items import NOTES
from mnema.project.project import Project
from mnema.project.transaction import now
from mnema.session import session_log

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
    trees, pages = project.require().trees(), session_log.pages(project.root)

    def captured(since: str) -> dict[str, int]:
        sql = "SELECT kind, count(*) FROM items WHERE at > ? GROUP BY kind"
        return dict(sum((Counter(dict(tree.rows(sql, (since,)))) for tree in trees), Counter()))

    cued = f"SELECT 1 FROM links WHERE subject = id AND +rel IN ({placeholders(rels.CUES)})"
    bare = f"kind IN ({placeholders(NOTES)}) AND state = 'active' AND NOT EXISTS ({cued})"
    return Stats(
        captured(""),
        captured(now(-WEEK)),
        sum(tree.count("items", bare, *NOTES, *rels.CUES) for tree in trees),
        len(pages),
        sum(bool(page.sent) for page in pages),
        sum(len(page.sent) for page in pages),
        dict(Counter(path for page in pages for path in page.paths).most_common(MOST)),
    )
