"""Registers `mnema verify` and `mnema tail`, and a check for `mnema doctor`."""

from collections.abc import Callable

from mnema.plugin import Check, Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("verify", f"{__package__}.verify_cli:verify_command", "Check"))
    register(Command("tail", f"{__package__}.cli:tail", "Check"))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    names = "trees_verify", "guards_without_a_decision", "lost_events", "private_trees_left_behind"
    for name in names:
        register(Check("doctor", f"{__package__}.checks:{name}"))
