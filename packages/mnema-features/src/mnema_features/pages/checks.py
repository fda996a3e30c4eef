"""The doctor's check that the pages which are yet to be committed match the record."""

from collections.abc import Iterator

from mnema.sdk import Project, text
from mnema.sdk.checks import Finding
from mnema_features.pages import folder, mending


def pages_match(project: Project) -> Iterator[Finding]:
    """Warn of pages that are missing, changed or left over."""
    if not project.exists or project.problems("public") or project.gaps("public"):
        return
    todo = mending.plan(project, mending.committed(project), thorough=False)
    if names := sorted({*todo.write, *todo.remove}):
        more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
        first = text.line(f"{folder.PATH}/{names[0]}", 200)
        message = f"pages are missing or do not match the record: {first}{more}"
        remedy = (f"{__name__}:mend_pages",)
        yield Finding("warn", message, "`mnema pages`", code="pages", about="record", remedy=remedy)


def mend_pages(project: Project) -> list[str]:
    """The remedy, which keeps a copy of each file that it replaces."""
    done = mending.mend(project)
    return [*done.written, *done.removed, *filter(None, [done.saved])]
