"""The gate before a write: a rule refuses it, or holds it for a person."""

from collections.abc import Iterable

from mnema.features import wiring
from mnema.hooks.answers import Answer
from mnema.hooks.context import Context
from mnema.hooks.moments import BeforeWrite
from mnema.hooks.plugins import hookimpl
from mnema.project import citing, grants
from mnema.project.guard import Ruling, approval
from mnema.project.rules import SWITCHED_BY

SHOWN = 5
KINDS = {"refuse": "channel.refused", "ask": "channel.asked"}
ADVICE = (
    "Do not make this change another way. If it is needed, tell the person, who alone can lift "
    f"the rule. {citing.DATA}"
)


@hookimpl
def mnema_before_write(moment: BeforeWrite, context: Context) -> Answer | None:
    rulings = [each for path in moment.paths for each in context.rulings(path)]
    rulings += [each for path in moment.paths for each in wiring.edited(context, path, moment)]
    return hold(context, rulings)


def hold(context: Context, rulings: Iterable[Ruling]) -> Answer | None:
    """The answer that the strictest of these rulings call for, logged in the private tree."""
    held = binding(rulings)
    refused = [each for each in held if each.verdict == "refuse"]
    if not (held := refused or held):
        return None
    lines = [each.explain() for each in held[:SHOWN]]
    if len(held) > SHOWN:
        lines.append(f"The same goes for {len(held) - SHOWN} more paths.")
    if any(each.rules for each in refused):
        lines.append(ADVICE)
    if not refused and not context.session.can_ask:
        commands = " and ".join(f"`{approval(each.path)}`" for each in held[:SHOWN])
        lines.append(
            f"Ask the person to run {commands} in a terminal of their own, then try again. "
            "You cannot approve it yourself."
        )
    log(context, held[:SHOWN], KINDS[held[0].verdict])
    return Answer("refuse" if refused else "ask", "\n".join(lines))


def binding(rulings: Iterable[Ruling]) -> list[Ruling]:
    """Those that refuse, and those that ask and that no person has approved."""
    return [
        e for e in rulings if e.verdict == "refuse" or (e.verdict == "ask" and not grants.covers(e))
    ]


def log(context: Context, rulings: list[Ruling], kind: str) -> None:
    try:
        for project in () if context.rehearsal else {each.project for each in rulings}:
            with project.sound().act(context.actor, patience=2, scopes=["private"]) as act:
                for each in (each for each in rulings if each.project is project):
                    rule = each.binding()[0].item.id if each.rules else "mnema"
                    payload = {"rule": rule, "path": each.path}
                    act.add("private", kind, SWITCHED_BY[each.verdict], payload)
    except Exception:
        # A refusal stands whether or not it could be logged.
        return
