"""The gate: turns the judge's rulings on a write or a command into the hook's answer.

It is no plugin, so that no missing or disabled package can mean no guard.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from mnema import files
from mnema.policy.change import MAX_KNOWN_TEXT, Change, Ruling
from mnema.policy.context import Context
from mnema.policy.judge import Answers, judge
from mnema.policy.plugin_calls import call_plugins
from mnema.policy.writes import absolute
from mnema.project import wording
from mnema.registry import SWITCHED_BY
from mnema.session.answers import Answer
from mnema.session.moments import BeforeCommand, BeforeWrite, Gated

MAX_EXPLAINED = 5
ADVICE = (
    "Do not make this change another way. If it is needed, tell the person, who alone can lift "
    f"the rule. {wording.DATA}"
)


def gate(moment: Gated, context: Context, answered: Answers) -> Answer:
    """Refuse or hold what the judge says to, and log that in the private tree."""
    rulings, context.held = rulings_on(moment, context, answered), []
    if all(ruling.verdict in ("governs", "none") for ruling in rulings):
        return Answer()
    from mnema.policy import approvals

    held = context.held = approvals.binding(rulings)
    refused = [ruling for ruling in held if ruling.verdict == "refuse"]
    if not (held := refused or held):
        return Answer()
    shown = held[:MAX_EXPLAINED]
    lines = [ruling.explain() for ruling in shown]
    if len(held) > len(shown):
        lines.append(f"The same goes for {len(held) - len(shown)} more paths.")
    if any(ruling.rules for ruling in refused):
        lines.append(ADVICE)
    if not refused and not context.session.can_ask:
        commands = dict.fromkeys(f"`{approvals.command_for(ruling.target)}`" for ruling in shown)
        lines.append(
            f"Ask the person to run {' and '.join(commands)} in a terminal of their own, then try "
            "again. You cannot approve it yourself."
        )
    if isinstance(moment, BeforeCommand) and _restores_a_folder(moment, context, held):
        lines.append("To restore other files, name them.")
    log_rulings(context, shown, approvals.LOGGED_AS[held[0].verdict])
    return Answer("refuse" if refused else "ask", "\n".join(lines))


def rulings_on(moment: Gated, context: Context, answered: Answers) -> list[Ruling]:
    """Ask the judge about each change in a moment. `answered` is what plugins said of it."""
    if isinstance(moment, BeforeCommand):
        return judge(Change(command=moment.command or " ", cwd=moment.cwd), context, answered)
    found: list[Ruling] = []
    for path, said in _by_path(moment, context, answered).items():
        for change in _changes(moment, absolute(path, context.session.cwd)):
            found += judge(change, context, said)
    return list(dict.fromkeys(found))


def log_rulings(context: Context, rulings: Sequence[Ruling], kind: str) -> None:
    """Record rulings as events of a kind, in each project's private tree."""
    if context.dry_run or not rulings:
        return
    from mnema.project.transaction import Transaction

    # A refusal stands whether or not it could be logged.
    with suppress(Exception):
        for project in {ruling.project for ruling in rulings}:
            project.require_verified()
            with Transaction(project, context.actor, 2, ["private"], log=True) as transaction:
                for ruling in (ruling for ruling in rulings if ruling.project is project):
                    payload = {"rule": ruling.rule_ids()[0], "path": ruling.target}
                    transaction.add("private", kind, SWITCHED_BY[ruling.verdict], payload)


def _changes(moment: BeforeWrite, path: str) -> Iterator[Change]:
    """What the write could make of one file. The text is unknown unless the moment tells it."""
    edits = isinstance(moment.old, str) and isinstance(moment.new, str)
    old = files.read_text(path, MAX_KNOWN_TEXT) if edits or moment.content is not None else None
    if moment.content is not None or not edits:
        yield Change(path, old, moment.content)
    elif moment.old == "" and not os.path.exists(path):
        yield Change(path, None, moment.new)
    elif old and moment.old and moment.old in old:
        results = (old.replace(moment.old, moment.new or "", count) for count in (1, -1))
        yield from (Change(path, old, new) for new in dict.fromkeys(results))
    else:
        # A host may match loosely, so text that is not found as it stands tells nothing.
        yield Change(path, old)


def _by_path(moment: BeforeWrite, context: Context, answered: Answers) -> Mapping[str, Answers]:
    """Which of a write's paths each plugin's verdict is about, so that each can be approved."""
    stopping = {plugin: answer for plugin, answer in answered.items() if answer.verdict}
    if not stopping or len(moment.paths) == 1:
        return dict.fromkeys(moment.paths, stopping)
    # A patch may name no path, and a verdict may be about no single one.
    first = moment.paths[0] if moment.paths else "."
    by_path: dict[str, dict[str, Answer]] = {path: {} for path in (first, *moment.paths)}
    for path in moment.paths:
        alone = call_plugins("mnema_before_write", context, moment=moment._replace(paths=(path,)))
        for plugin in stopping:
            if alone.get(plugin, Answer()).verdict == stopping[plugin].verdict:
                by_path[path][plugin] = alone[plugin]
    for plugin, answer in stopping.items():
        if not any(plugin in said for said in by_path.values()):
            by_path[first][plugin] = answer
    return by_path


def _restores_a_folder(moment: BeforeCommand, context: Context, held: list[Ruling]) -> bool:
    from mnema.policy.commands import RESTORING

    if all(ruling.command for ruling in held):
        return False
    return any(w.tree and w.by in RESTORING for w in context.reading(moment.command).writes)
