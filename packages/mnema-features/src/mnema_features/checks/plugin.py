"""Registers `mnema check` and its relation, and holds each turn to the checks."""

from collections.abc import Callable

from mnema.plugin import Answer, Check, Command, Context, Relation, TurnEnd, hookimpl
from mnema.sdk import rels


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("check", f"{__package__}.cli:check", "Record"))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    register(Relation(rels.CHECK, "requires a pass of `{}`", "content", managed_by="check"))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:untrusted_checks"))


@hookimpl
def mnema_turn_end(moment: TurnEnd, context: Context) -> Answer | None:
    changed = list(context.changed_this_turn)
    if not (changed or moment.again):
        return None
    from mnema_features.checks import declared

    if not (checks := declared.in_force(context.project)):
        return None
    from mnema_features.checks.finishing import send_back

    return send_back(context, checks, changed, moment.again)
