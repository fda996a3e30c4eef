"""The doctor's checks that the record verifies, and has lost nothing."""

from collections.abc import Iterator
from functools import partial

from mnema.sdk import Project, text
from mnema.sdk.checks import Finding
from mnema_features.integrity import left_behind, lost, stranded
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
            verify = "mnema verify --global" if tree.scope == "global" else "mnema verify"
            yield finding("fail", message, problem.fix or verify)
        if unborn := next((note for note in tree.notes if note.code == "not-born"), None):
            yield finding("warn", str(unborn._replace(fix="")), unborn.fix)
        if not problems:
            yield finding("ok", state)


def guards_without_a_decision(project: Project) -> Iterator[Finding]:
    """Warn of guards that came to this branch without the decision that they belong to."""
    orphans = lost.orphaned_guards(project)
    pruned = stranded.in_project(project, {link.subject for link in orphans}) if orphans else {}
    for link in orphans:
        effect = project.registry.effect(link.rel, link.target)
        cause, fix = "this branch lacks its decision", "`mnema tail repair`"
        if found := pruned.get(link.subject):
            cause, fix = found.cause, found.fix
        message = f"a guard that {effect} does not bind: {cause}"
        yield Finding("warn", message, fix, code="lost", about="record")


def lost_events(project: Project) -> Iterator[Finding]:
    """Warn of committed events that the branch once had in this clone, and has no more."""
    if gone := [e for tail in lost.find(lost.with_lost_record(project)) for e in tail.entries]:
        titles = [text.line(title, 80) for title in lost.titles(gone)[:MAX_PROBLEMS_PER_TREE]]
        events = text.count(len(gone), "committed event")
        message = f"this branch has lost {events} since this clone last saw it"
        message += f", with {', '.join(titles)}" if titles else ""
        fix = "`mnema tail restore`, with --dismiss if they were meant to go"
        yield Finding("warn", message, fix, code="lost", about="record")


def private_trees_left_behind(project: Project) -> Iterator[Finding]:
    """Warn of private notes and guards that stayed at the path which the project was moved from."""
    for _, path in left_behind.find(project):
        message = f"the private tree from when this project was at {path} is not in use"
        yield Finding("warn", message, "`mnema tail repair`", code="moved", about="record")
