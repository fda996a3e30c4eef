"""What a turn's commands left in files, looked at again when the turn ends.

That finds what the agent was told of and did not mend, and what was written after a command had
returned. The notes last one turn.
"""

import json
import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from mnema.plugin import Answer, Change, Context
from mnema.sdk import Ruling, files, paths, places, text, wording

if TYPE_CHECKING:
    from mnema_features.post_check.change_detection import Before

SENT_BACK = (
    "mnema: this turn left text that breaks a rule. Mend it now. If you did not write it, or it "
    f"needs an exception, tell the person, who can run `mnema approve PATH`. {wording.DATA}"
)


def note_start(context: Context, before: "Before") -> None:
    """Note the files as they were before the turn's first command."""
    if not os.path.exists(_file(context)):
        _append(context, {"before": before})


def note_command(context: Context, changed: list[str], broken: list[Change]) -> None:
    """Note the paths that a command changed, and the changes among them that break a rule."""
    if changed and os.path.exists(_file(context)):
        _append(context, {"seen": changed, "broken": [one._replace(new=None) for one in broken]})


def forget(context: Context) -> None:
    with suppress(OSError):
        files.remove(_file(context))


def end(context: Context, again: bool) -> Answer | None:
    """Send the agent back, once for each rule and file, while a violation stands."""
    notes = _notes(context)
    forget(context)
    if not notes:
        return None
    from mnema_features.content.revisions import text_on_disk
    from mnema_features.post_check import breaches

    # The earliest text of each file is the one that the whole turn is measured against.
    changes = {row[0]: Change(*row) for note in notes[::-1] for row in note.get("broken", ())}
    changes |= {change.path: change for change in _unseen(context, notes)}
    broken: list[Ruling] = []
    for path, change in changes.items():
        now = change._replace(new=text_on_disk(os.path.join(context.root, path)))
        broken += [ruling for ruling in breaches.broken_by(context, now) if ruling.violations]
    told = context.state("violations")
    if not again:
        told.clear()
    keys = {f"{id} {ruling.target}" for ruling in broken for id in ruling.rule_ids()}
    if keys <= set(told):
        where = text.line(", ".join(dict.fromkeys(ruling.target for ruling in broken)), 300)
        return (
            Answer(warning=f"mnema: text that breaks a rule is still in {where}.") if keys else None
        )
    told.add(*keys)
    breaches.report(context, broken)
    _append(context, {"broken": [change._replace(new=None) for change in changes.values()]})
    return Answer("refuse", "\n".join([SENT_BACK, *breaches.lines(broken)]), insists=True)


def _unseen(context: Context, notes: list[dict[str, Any]]) -> list[Change]:
    """The changes that no hook has seen, such as those of a command in the background."""
    from mnema_features.post_check import breaches, change_detection, texts

    before: Before | None = next((note["before"] for note in notes if "before" in note), None)
    if not before or change_detection.brought_in(context.project, before["files"]):
        return []
    seen = {*context.changed_this_turn, *(path for note in notes for path in note.get("seen", ()))}
    wanted = paths.Addresses(map(paths.split, before["by_content"]))
    changed = change_detection.changed(context.project, before["by_content"], before["files"])
    unseen = [path for path in changed if path not in seen and wanted.covering(paths.split(path))]
    context.log_session(unseen := breaches.unjudged(context, unseen, before["files"]))
    return texts.changes(context.project, unseen, before["files"], before["texts"])


def _notes(context: Context) -> list[dict[str, Any]]:
    try:
        return [json.loads(line) for line in (files.read(_file(context)) or b"").splitlines()]
    except (OSError, ValueError):
        return []


def _append(context: Context, note: dict[str, Any]) -> None:
    with suppress(OSError):
        data = f"{json.dumps(note)}\n".encode()
        files.write(_file(context), data, append=True, sync=False, mode=0o600)


def _file(context: Context) -> str:
    return places.state(
        "sessions", f"turn-{files.checksum(f'{context.root} {context.session.id}')}"
    )
