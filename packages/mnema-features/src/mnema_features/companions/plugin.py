"""Registers the relation `changes-with`, and holds turns and pull requests to it."""

from collections.abc import Callable

from mnema.plugin import Answer, Check, Context, Relation, TurnEnd, hookimpl
from mnema_features.companions import CHANGES_WITH


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    register(
        Relation(
            CHANGES_WITH,
            "must change together with {}",
            "path",
            explain=f"{__package__}.groups:explain",
            binds=True,
            protected=True,
        )
    )


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("ci", f"{__package__}.checks:unmet_companions"))


@hookimpl
def mnema_turn_end(moment: TurnEnd, context: Context) -> Answer | None:
    if not (changed := set(context.changed_this_turn)):
        return None
    from mnema_features.companions.reminder import send_back

    return send_back(context, changed, moment.again)
