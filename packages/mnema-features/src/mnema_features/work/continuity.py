"""Tells a session where the last one stopped, or where it stood before a compaction."""

from mnema.plugin import Answer, Context, Snippet
from mnema.sdk import Item, Project, session_log, text, wording

FILES, ENTRIES = 5, 3
OPEN = ("IN_PROGRESS", "BLOCKED", "IN_REVIEW")


def where_work_stands(context: Context, own: bool) -> Answer:
    """The last session's work, or with `own` this one's, and the open tasks."""
    project = context.project
    lines = []
    for page in () if project.past else session_log.newest(project.root, 20):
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
        for e in tree.items(kind="task", state=OPEN, order="newest", limit=2)
    ]
    lines += [
        f"Open: {wording.name(e)} {wording.quote(e.title, 70)} ({wording.standing(e)})"
        for e in tasks[:2]
    ]
    return Answer(snippets=[Snippet(line, "", "Where work stands:", rank=15) for line in lines])


def _where(project: Project, page: session_log.SessionLog) -> str:
    made = [
        e
        for tree in project.trees()
        for e in tree.items(run=page.session, order="newest", limit=30)
        if e.state not in ("retracted", "DRAFT")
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
