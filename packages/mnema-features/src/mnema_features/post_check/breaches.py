"""Judges changes that are already on disk, and words what they break."""

import os
from collections.abc import Sequence

from mnema.plugin import Change, Context, Snippet
from mnema.sdk import Ruling, approvals, gate, judge, paths, text, wording
from mnema_features.post_check import texts
from mnema_features.post_check.change_detection import CLOCK_TICK_NS, Snapshot
from mnema_features.rules import held

BREACH = "ext.guard.breached"
MAX_LISTED = 8
GUARDED = (
    "mnema: guarded files changed while that command ran. Nothing was reverted. Tell the person, "
    f"and do not build on the change. {wording.DATA}"
)
ADDED = (
    "mnema: that command left text that breaks a rule. Nothing was reverted, so mend it now; no "
    f"comment switches a rule off. For an exception, the person runs `mnema approve PATH`. "
    f"{wording.DATA}"
)


def unjudged(context: Context, changed: list[str], snapshot: Snapshot) -> list[str]:
    """The changed files that are not as a write that passed the gate left them."""
    since = snapshot["at"] - CLOCK_TICK_NS
    # A host may announce a write that it did not make, and none passes where a rule refuses.
    return [
        path
        for path in changed
        if not context.was_judged(path, since)
        or context.verdict(os.path.join(context.root, path)) == "refuse"
    ]


def broken_by(
    context: Context, change: Change, asked: paths.Addresses | None = None
) -> list[Ruling]:
    """What a change breaks: one ruling on its path, and those on its content.

    The person has been `asked` about some paths already.
    """
    found = approvals.binding(one for one in judge(change, context) if one.rules or one.plugin)
    was_asked = asked and asked.covering(paths.split(change.path))
    by_path = [one for one in found if not (one.violations or (was_asked and one.verdict == "ask"))]
    return by_path[:1] + [one for one in found if one.violations]


def not_committed(context: Context, broken: list[Ruling], snapshot: Snapshot) -> list[Ruling]:
    """The rulings less the violations that the last commit has, as after an edit is undone."""
    violated = sorted({ruling.target for ruling in broken if ruling.violations})
    changes = texts.since_commit(context.project, violated, snapshot) if violated else []
    rulings = (ruling for one in changes if one.path in violated for ruling in judge(one, context))
    fresh = {(ruling.target, one.key) for ruling in rulings for one in ruling.violations}
    found = []
    for ruling in broken:
        left = tuple(one for one in ruling.violations if (ruling.target, one.key) in fresh)
        if left or not ruling.violations:
            own = tuple(dict.fromkeys(one.rule for one in left)) or ruling.rules
            found.append(ruling._replace(violations=left, rules=own))
    return found


def report(context: Context, broken: Sequence[Ruling]) -> list[Snippet]:
    """Log some breaches, and word them for the model."""
    gate.log_rulings(context, broken[:MAX_LISTED], BREACH)
    held.note(broken)
    snippets = []
    for heading, by_content in ((GUARDED, False), (ADDED, True)):
        own = [ruling for ruling in broken if bool(ruling.violations) == by_content]
        snippets += [Snippet(line, heading=heading, rank=0) for line in lines(own)]
    return snippets


def lines(broken: Sequence[Ruling]) -> list[str]:
    """A line for each breach, up to a limit."""
    said = [line for ruling in broken for line in _lines(ruling)]
    more = "- More files or lines break rules too; `git status` and `mnema scan` show them."
    return said[:MAX_LISTED] + ([more] if len(said) > MAX_LISTED else [])


def _lines(ruling: Ruling) -> list[str]:
    path = text.line(ruling.target, 200)
    if ruling.plugin:
        return [f"- {path}: the plugin {ruling.plugin} says: {text.line(ruling.cause, 300)}"]
    broken = [(f"{one}. ", one.rule) for one in ruling.violations]
    return [
        f"- {path}: {what}{wording.cite(rule.item)} {rule.effect}. "
        f"{wording.reasons(rule.item, 300)}"
        for what, rule in broken or [("", ruling.deciding_rules()[0])]
    ]
