"""Registers `mnema review` and `mnema promote`."""

from collections.abc import Callable

from mnema.plugin import Check, Command, Relation, hookimpl
from mnema.sdk import rels


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("review", f"{__package__}.cli:review", "Remember", 60))
    register(Command("promote", f"{__package__}.cli:promote", "Remember", 60))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:proposed_changes"))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    register(Relation(rels.REVIEWED, managed_by="review"))
