"""Tells a session where the last one stopped, or where it stood before a compaction."""

from mnema import text
from mnema.model.items import Item
from mnema.plugins.cache import hookimpl
from mnema.policy.context import Context
from mnema.project import wording
from mnema.project.project import Project
from mnema.session import session_log
from mnema.session.answers import Answer, Snippet
from mnema.session.moments import SessionOpen

FILES, ENTRIES = 5, 3
OPEN = "kind = 'task' AND state IN ('IN_PROGRESS', 'BLOCKED', 'IN_REVIEW')"


@hookimpl
def mnema_session_open(moment: SessionOpen, context: Context) -> Answer | None:
    project, own = context.project, moment.source == "compact"
    context.touch(())  # So that a session which only records is in the journal too.
    if moment.source == "resume" or not project.channel_enabled(
        "after-a-compaction" if own else "last-session"
    ):
        return None
    lines = []
    for page in () if project.past else session_log.pages(project.root, 20):
        this = (page.host, page.session) == (context.host, context.session.id)
        if this == own and (said := _where(project, page)):
            lead = (
                "Before the compaction, this session"
                if own
                else f"The last session ({text.line(page.host)}, {text.ago(page.at)})"
            )
            lines.append(f"{lead} {said}.")
            break
    tasks = [
        e
        for tree in project.trees("public", "private")
        for e in tree.items(OPEN, order="at DESC, id", limit=2)
    ]
    lines += [
        f"Open: {wording.name(e)} {wording.quote(e.title, 70)} ({wording.standing(e)})"
        for e in tasks[:2]
    ]
    return Answer(snippets=[Snippet(line, "", "Where work stands:", rank=15) for line in lines])


def _where(project: Project, page: session_log.SessionLog) -> str:
    where = "run = ? AND +state != 'retracted' AND NOT (+kind = 'task' AND +state = 'DRAFT')"
    made = [
        e
        for tree in project.trees()
        for e in tree.items(where, page.session, order="at DESC, id", limit=10)
    ]
    parts = [_run(project, each) for each in made if each.kind == "run"][:1]
    if paths := list(dict.fromkeys(reversed(page.paths))):
        more = f" and {len(paths) - FILES} more" * (len(paths) > FILES)
        parts.append(f"changed {', '.join(text.line(each, 50) for each in paths[:FILES])}{more}")
    if entries := [wording.name(each) for each in made if each.kind != "run"]:
        parts.append(f"recorded {', '.join(entries[:ENTRIES])}")
    return "; ".join(parts)


def _run(project: Project, item: Item) -> str:
    from mnema_features.work import runs

    run = runs.view(project, item)
    return f"had the goal {wording.quote(run.goal or '', 80)} ({text.line(run.status)})"
