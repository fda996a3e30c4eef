"""The gate before a write: a rule refuses it, or holds it for a person."""

from collections.abc import Iterable

from mnema.plugins.cache import hookimpl
from mnema.policy import approvals, hook_config
from mnema.policy.context import Context
from mnema.policy.rules import SWITCHED_BY
from mnema.policy.writes import Ruling, approval
from mnema.project import wording
from mnema.project.transaction import Transaction
from mnema.session.answers import Answer
from mnema.session.moments import BeforeWrite

SHOWN = 5
KINDS = {"refuse": "channel.refused", "ask": "channel.asked"}
ADVICE = (
    "Do not make this change another way. If it is needed, tell the person, who alone can lift "
    f"the rule. {wording.DATA}"
)


@hookimpl
def mnema_before_write(moment: BeforeWrite, context: Context) -> Answer | None:
    rulings = [each for path in moment.paths for each in context.rulings(path)]
    rulings += [each for path in moment.paths for each in hook_config.edited(context, path, moment)]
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
        e
        for e in rulings
        if e.verdict == "refuse" or (e.verdict == "ask" and not approvals.covers(e))
    ]


def log(context: Context, rulings: list[Ruling], kind: str) -> None:
    try:
        for project in () if context.rehearsal else {each.project for each in rulings}:
            with Transaction(
                project.require_verified(), context.actor, timeout=2, scopes=["private"]
            ) as transaction:
                for each in (each for each in rulings if each.project is project):
                    rule = each.binding()[0].item.id if each.rules else "mnema"
                    payload = {"rule": rule, "path": each.path}
                    transaction.add("private", kind, SWITCHED_BY[each.verdict], payload)
    except Exception:
        # A refusal stands whether or not it could be logged.
        return
