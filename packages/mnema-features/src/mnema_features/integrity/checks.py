"""The doctor's check that the record verifies."""

from collections.abc import Iterator
from functools import partial

from mnema.sdk import Project
from mnema.sdk.checks import Finding
from mnema_features.integrity.verify import tree_reports

MAX_PROBLEMS_PER_TREE = 3


def trees_verify(project: Project) -> Iterator[Finding]:
    """Say how far each tree verifies. Unsigned events are a failure too."""
    finding = partial(Finding, code="verify", about="record")
    for tree in tree_reports(project, with_global=True) if project.exists else ():
        state = f"the {tree.scope} tree is {tree.level}"
        problems = tree.problems or [note for note in tree.notes if note.code == "unsigned"]
        for problem in problems[:MAX_PROBLEMS_PER_TREE]:
            message = f"{state}: {problem._replace(fix='')}"
            yield finding("fail", message, problem.fix or "mnema verify")
        if unborn := next((note for note in tree.notes if note.code == "not-born"), None):
            yield finding("warn", str(unborn._replace(fix="")), unborn.fix)
        if not problems:
            yield finding("ok", state)
