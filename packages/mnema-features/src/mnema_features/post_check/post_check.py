"""What a command changed that its text did not show. It is told and logged, never reverted."""

import json
import os
from typing import TYPE_CHECKING, TypedDict

from mnema.plugin import Answer, Change, Context, Snippet
from mnema.sdk import MAX_KNOWN_TEXT, Project, Ruling, files, paths, places, rules, text, wording

if TYPE_CHECKING:
    from mnema.sdk import shell
    from mnema_features.post_check.change_detection import Snapshot

    class Before(TypedDict):
        """What is noted before a command. `head` and `events` show whether the record shrank."""

        addresses: list[str]
        files: Snapshot
        asked: list[str]
        head: str
        events: int
        stash: str | None


BREACH = "ext.guard.breached"
MAX_LISTED = 8
MAX_JUDGED = 300
READERS = "cd pwd ls cat head tail wc grep rg echo true test [ stat file which diff"
# Git work that only brings in what is already recorded, or changes no file.
ORDINARY = "add branch checkout commit diff fetch log merge pull push rebase show status switch"
HEADING = (
    "mnema: guarded files changed while that command ran. Nothing was reverted. Tell the person, "
    f"and do not build on the change. {wording.DATA}"
)
EVENTS_LOST = (
    "- The record in .mnema lost events, and with them any rule that they held. `git stash pop` "
    "brings back stashed ones, and `mnema tail repair` committed ones."
)


def prepare(context: Context, command: str, reading: "shell.Reading", asked: list[str]) -> str:
    """Note the guarded files before a command. Returns a warning if its changes will go unseen."""
    project, file = context.project, _file(context, command)
    try:
        files.remove(file)
        if reading.writes or not all(map(_harmless, reading.runs)):
            from mnema_features.post_check import change_detection

            addresses = _watched(project)
            stashes = any(run.program == "git" and "stash" in run.words for run in reading.runs)
            before: Before = {
                "addresses": addresses,
                "files": change_detection.snapshot(project, addresses),
                "asked": asked,
                "head": _head(project),
                "events": _events(project),
                "stash": change_detection.stash(project) if stashes else None,
            }
            files.write(file, json.dumps(before).encode(), sync=False, mode=0o600)
    except OSError as error:
        return f"mnema cannot check what this command changes: {error.filename}: {error.strerror}."
    return ""


def report(context: Context, command: str) -> Answer | None:
    """Tell the model which rules the command broke, if `prepare` noted the files before it."""
    project, file = context.project, _file(context, command)
    try:
        before: Before = json.loads(files.read(file) or b"")
        files.remove(file)
    except (OSError, ValueError):
        return None
    from mnema_features.post_check import change_detection

    snapshot, lines = before["files"], []
    changed = change_detection.changed(project, before["addresses"], snapshot)
    if changed and before["stash"] is not None:
        # What goes into a stash or comes out of one was changed earlier.
        changed = sorted({*changed} - change_detection.stashed(project, changed, before["stash"]))
    excused = project.problems("public") or snapshot["merging"]
    lost = _events(project) < before["events"] and not excused
    if lost and (
        _head(project) == before["head"]
        or change_detection.only_reset(project, snapshot)
        or change_detection.only_patched(project, snapshot)
    ):
        lines.append(EVENTS_LOST)
    if changed:
        context.log_session(changed)
        asked = paths.Addresses(map(paths.split, before["asked"]))
        since = snapshot["at"] - change_detection.CLOCK_TICK_NS
        unjudged = [path for path in changed if not _was_judged(context, path, since)]
        lines += _breaches(context, unjudged, asked)
        # Another command may still be running, and will see what the person agreed to here.
        context.note_judged([path for path in changed if asked.covering(paths.split(path))])
    return Answer(snippets=[Snippet(line, heading=HEADING, rank=0) for line in lines])


def _was_judged(context: Context, path: str, since: int) -> bool:
    """Whether a file is as a write that passed the gate left it."""
    # A host may announce a write that it did not make, and none passes where a rule refuses.
    whole = os.path.join(context.root, path)
    return context.was_judged(path, since) and context.verdict(whole) != "refuse"


def _breaches(context: Context, changed: list[str], asked: paths.Addresses) -> list[str]:
    from mnema.sdk import approvals, gate, judge

    broken: list[Ruling] = []
    for path in changed[:MAX_JUDGED]:
        text_now = files.read_text(os.path.join(context.root, path), MAX_KNOWN_TEXT)
        rulings = judge(Change(path, new=text_now, cwd=context.root), context)
        found = approvals.binding(ruling for ruling in rulings if ruling.rules or ruling.plugin)
        was_asked = asked.covering(paths.split(path))
        broken += [ruling for ruling in found if not (was_asked and ruling.verdict == "ask")][:1]
    gate.log_rulings(context, broken[:MAX_LISTED], BREACH)
    lines = [f"- {text.line(ruling.target, 200)}: {_why(ruling)}" for ruling in broken[:MAX_LISTED]]
    if len(broken) > MAX_LISTED:
        lines.append("- More guarded files changed too; `git status` shows them.")
    return lines


def _why(ruling: Ruling) -> str:
    if ruling.plugin:
        return f"the plugin {ruling.plugin} says: {text.line(ruling.cause, 300)}"
    rule = ruling.deciding_rules()[0]
    return f"{wording.cite(rule.item)} {rule.effect}. {wording.reasons(rule.item, 300)}"


def _watched(project: Project) -> list[str]:
    """The addresses under which a change could break a rule."""
    if rules.any_path_may_be_guarded(project):
        return ["."]
    guards = rules.linked(project, project.registry.guard_rels("path"), unsigned=True)
    targets = {link.target for link in guards} | {rule.address for rule in rules.protected(project)}
    addresses = (paths.segments(target, project.root) for target in targets)
    return sorted({paths.spell(address) for address in addresses if address is not None})


def _harmless(run: "shell.Run") -> bool:
    if run.program == "git":
        return bool(run.words) and run.words[0] in ORDINARY.split()
    return run.program in READERS.split()


def _head(project: Project) -> str:
    return places.head(project.git) if project.git else ""


def _events(project: Project) -> int:
    return sum(tree.size() for tree in project.trees("public"))


def _file(context: Context, command: str) -> str:
    name = files.checksum(f"{command} {context.session.id} {context.session.subagent}")
    return places.state("sessions", f"before-{name}")
