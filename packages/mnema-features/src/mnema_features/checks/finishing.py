"""Sends the agent back while a check fails: once for each distinct failure, and never in a loop."""

import re
import time

from mnema.plugin import Answer, Context, InsistentAnswer
from mnema.sdk import files, text, wording
from mnema_features.checks import trust
from mnema_features.checks.declared import Check
from mnema_features.checks.memory import Memory
from mnema_features.checks.running import Result

# The hook must answer within ten seconds. A check that took SLOW last time is not tried in it.
BUDGET, SLOW = 7, 5
MAX_SENT_BACK = 5
MAX_SHOWN = 1500
# What differs between two runs that fail in the same way: times, addresses and temporary names.
NOISE = re.compile(
    r"\d+(?:[.,]\d+)?\s?(?:[mnµu]?s|sec\w*|min\w*|m)\b|\d+:\d\d:\d\d\S*|0x[0-9a-f]+|\S*/tmp\S+|\d{5,}"
)
ADVICE = f"Mend it, or tell the person why it cannot pass. {wording.DATA}"


def send_back(context: Context, checks: list[Check], changed: list[str], again: bool) -> Answer:
    """Hold a turn to the checks whose paths it changed, and to those it was sent back for."""
    owed, turns = context.state("checks owed"), context.state("checks sent back")
    waiting = set(owed) if again else set()
    due = [check for check in checks if check.command in waiting or check.watches_any(changed)]
    owed.clear()
    if not again:
        turns.clear()
    deadline, reasons, warnings = time.monotonic() + BUDGET, [], []
    for check in (check for check in due if check.stops):
        name = f"the check `{text.line(check.command, 200)}` of {text.line(check.item.label)}"
        if not trust.is_trusted(context.project, check.command):
            how = f"`mnema check trust {text.line(check.item.label)}`"
            warnings.append(f"mnema skipped {name}, which is not trusted here; {how} trusts it.")
            continue
        memory = Memory(context.project, check)
        result = _result(memory, deadline, bool(changed))
        told = context.state(f"check {files.checksum(check.command)}")
        if result and not result.failure:
            told.clear()
            continue
        owed.add(check.command)
        marks = _marks(memory, result)
        if any(mark in told for mark in marks) or len(list(turns)) >= MAX_SENT_BACK:
            state = f"still fails; `{_command(check)}` shows why" if result else "has not been run"
            warnings.append(f"mnema: {name} {state}.")
        else:
            told.add(*marks)
            reasons.append(_reason(check, result))
    if not reasons:
        return Answer(warning=" ".join(warnings))
    turns.add(str(len(list(turns))))
    return InsistentAnswer("refuse", "\n".join([*reasons, ADVICE]), warning=" ".join(warnings))


def _result(memory: Memory, deadline: float, has_changed: bool) -> Result | None:
    """How a check ends on the files as they are. None if there is no time to find out."""
    known, left = memory.result, deadline - time.monotonic()
    # A failure may have been mended in a file that the check does not watch.
    is_settled = known and not (known.failure and has_changed)
    if is_settled or memory.seconds >= min(SLOW, left):
        return known
    result = memory.run(left)
    return known if result.timed_out else result


def _marks(memory: Memory, result: Result | None) -> list[str]:
    """What a failure is known by. One that shares any with an earlier failure is not distinct."""
    if not result:
        return [f"not run on {memory.content}"]
    said = NOISE.sub("", f"{result.failure} {result.output}")
    marks = f"failed on {memory.content}", f"said {files.checksum(said)}"
    return [f"{mark} since {memory.last_pass}" for mark in marks]


def _reason(check: Check, result: Result | None) -> str:
    rule = f"{wording.cite(check.item)} requires a pass of `{text.line(check.command, 200)}`"
    if not result:
        return (
            f"mnema: {rule} after this turn's changes. There is no time to run it here, so run "
            f"`{_command(check)}` now."
        )
    end = [f"> {line}" for line in result.output[-MAX_SHOWN:].splitlines()]
    output = "\n".join([" The end of its output:", *end]) if end else ""
    return f"mnema: {rule}, and it {result.failure}.{output}"


def _command(check: Check) -> str:
    return f"mnema check run {text.line(check.item.label)}"
