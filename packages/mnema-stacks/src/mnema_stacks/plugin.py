"""Registers `mnema stack`, the link from a decision to its stack, and a check for the doctor."""

from collections.abc import Callable

from mnema.plugin import Check, Command, Relation, hookimpl
from mnema_stacks import FROM_STACK


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("stack", f"{__package__}.cli:stack", "Share"))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    register(Relation(FROM_STACK, "comes from the stack {}", managed_by="stack"))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:installed_stacks"))
