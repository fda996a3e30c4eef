"""What a command changed that its text did not show. It is told and logged, never reverted."""

import json
import os
from typing import TYPE_CHECKING

from mnema import files, places, text
from mnema.model import paths, rels
from mnema.policy import rules
from mnema.policy.context import Context
from mnema.policy.writes import Ruling
from mnema.project import wording
from mnema.project.project import Project
from mnema.session.answers import Answer, Snippet

if TYPE_CHECKING:
    from mnema.shell import Reading, Run

BREACH = "ext.guard.breached"
SHOWN = 8
MOST_JUDGED = 300
READERS = "cd pwd ls cat head tail wc grep rg echo true test [ stat file which diff"
# Git work that only brings in what is already recorded, or changes no file.
ORDINARY = "add branch checkout commit diff fetch log merge pull push rebase show status switch"
HEADING = (
    "mnema: guarded files changed while that command ran. Nothing was reverted. Tell the person, "
    f"and do not build on the change. {wording.DATA}"
)
CUT = (
    "- The record in .mnema lost events, and with them any rule that they held. `git stash pop` "
    "brings back stashed ones, and `mnema tail repair` committed ones."
)


def prepare(context: Context, command: str, reading: "Reading", asked: list[str]) -> str:
    """Returns a warning if the command's changes will go unseen."""
    project, file = context.project, _file(context, command)
    try:
        files.remove(file)
        if reading.writes or not all(map(_harmless, reading.runs)):
            from mnema_features.post_check import change_detection

            addresses = _watched(project)
            stashes = any(run.program == "git" and "stash" in run.words for run in reading.runs)
            stash = change_detection.stash(project) if stashes else None
            state = (
                addresses,
                change_detection.snapshot(project, addresses),
                asked,
                _extent(project),
                stash,
            )
            files.write(file, json.dumps(state).encode(), sync=False, mode=0o600)
    except OSError as error:
        return f"mnema cannot check what this command changes: {error.filename}: {error.strerror}."
    return ""


def report(context: Context, command: str) -> Answer | None:
    project, file = context.project, _file(context, command)
    try:
        addresses, before, asked, extent, stash = json.loads(files.read(file) or b"")
        files.remove(file)
    except (OSError, ValueError):
        return None
    from mnema_features.post_check import change_detection

    changed = change_detection.changed(project, addresses, before)
    if changed and stash is not None:
        # What goes into a stash or comes out of one was changed earlier.
        changed = sorted({*changed} - change_detection.stashed(project, changed, stash))
    head, events = _extent(project)
    lost = events < extent[1] and not (project.problems("public") or before["merging"])
    lines = [CUT] * (lost and (head == extent[0] or change_detection.only_reset(project, before)))
    if changed:
        context.touch(changed)
        lines += _breaches(context, changed, [paths.split(each) for each in asked])
    return Answer(snippets=[Snippet(line, "", HEADING, rank=0) for line in lines])


def _breaches(context: Context, changed: list[str], asked: list[paths.Segments]) -> list[str]:
    from mnema.hooks import gate

    broken: list[Ruling] = []
    for path in changed[:MOST_JUDGED]:
        found = [each for each in context.rulings(os.path.join(context.root, path)) if each.rules]
        shown = any(paths.covers(each, paths.split(path)) for each in asked)
        broken += [e for e in gate.binding(found) if not (shown and e.verdict == "ask")][:1]
    gate.log(context, broken[:SHOWN], BREACH)
    lines = [
        f"- {text.line(each.path, 200)}: {wording.cite(rule.item)} {rule.effect}. "
        + wording.reasons(rule.item, 300)
        for each in broken[:SHOWN]
        for rule in each.binding()[:1]
    ]
    more = "- More guarded files changed too; `git status` shows them."
    return lines + [more] * (len(broken) > SHOWN)


def _watched(project: Project) -> list[str]:
    targets = [
        link.target for link in rules.linked(project, (rels.REFUSES, rels.ASKS), unsigned=True)
    ]
    if rules.linked(project, (rels.CHANGES_WITH,)):
        from mnema_features.companions.groups import companion_groups

        targets += [
            each for sides in companion_groups(project).values() for side in sides for each in side
        ]
    spelt = (paths.segments(each, project.root) for each in set(targets))
    return sorted({paths.spell(each) for each in spelt if each is not None})


def _harmless(run: "Run") -> bool:
    if run.program == "git":
        return bool(run.words) and run.words[0] in ORDINARY.split()
    return run.program in READERS.split()


def _extent(project: Project) -> tuple[str, int]:
    """Where HEAD stands, and how many events the public tree holds."""
    size = sum(tree.meta["size"] for tree in project.trees("public"))
    return places.head(project.git) if project.git else "", size


def _file(context: Context, command: str) -> str:
    session = context.session
    return places.home("sessions", files.checksum(f"{command} {session.id} {session.subagent}"))
