"""Sends the agent back, once, when a turn changed one companion and not the other."""

from mnema import text
from mnema.plugins.cache import hookimpl
from mnema.policy.context import Context
from mnema.project import wording
from mnema.session.answers import Answer
from mnema.session.moments import TurnEnd

SHOWN = 5
OWED = "companion "
ADVICE = f"Make the matching change now, or tell the person why none is needed. {wording.DATA}"


@hookimpl
def mnema_turn_end(moment: TurnEnd, context: Context) -> Answer | None:
    changed = context.turn.keys - {""}
    if not changed:
        return None
    from mnema_features.companions.groups import unmet

    project, book = context.project, context.notebook
    # A turn that makes the change which the last one was sent back for is not sent back itself.
    owed = {key for key in book.keys if key.startswith(OWED)}
    book.keep(book.keys - owed)
    if moment.again or not any(unmet(project, changed)):
        return None
    from mnema_features.post_check.change_detection import undone

    found = [
        each
        for each in unmet(project, changed - undone(project, changed))
        if not {f"{OWED}{each.item.id} {side}" for side in each.changed} <= owed
    ]
    book.add(*(f"{OWED}{each.item.id} {side}" for each in found for side in each.missing))
    lines = [
        f"mnema: this turn changed {text.line(', '.join(each.changed), 300)} and not "
        f"{text.line(', '.join(each.missing), 300)}. {wording.cite(each.item)} says that they "
        f"change together. {wording.reasons(each.item, 600)}"
        for each in found
    ]
    return Answer("refuse", "\n".join([*lines[:SHOWN], ADVICE])) if lines else None
