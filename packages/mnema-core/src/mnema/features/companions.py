"""Sends the agent back, once, when a turn changed one companion and not the other."""

from mnema import text
from mnema.hooks.answers import Answer
from mnema.hooks.context import Context
from mnema.hooks.moments import TurnEnd
from mnema.hooks.plugins import hookimpl
from mnema.project import citing

SHOWN = 5
ADVICE = f"Make the matching change now, or tell the person why none is needed. {citing.DATA}"


@hookimpl
def mnema_turn_end(moment: TurnEnd, context: Context) -> Answer | None:
    changed = context.turn.keys - {""}
    if not changed or moment.again:
        return None
    from mnema.project.companions import unmet

    lines = [
        f"mnema: this turn changed {text.line(', '.join(each.changed), 300)} and not "
        f"{text.line(', '.join(each.missing), 300)}. {citing.cite(each.item)} says that they "
        f"change together. {citing.reasons(each.item, 600)}"
        for each in unmet(context.project, changed)
    ]
    return Answer("refuse", "\n".join([*lines[:SHOWN], ADVICE])) if lines else None
