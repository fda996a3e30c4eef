"""Registers `mnema tail list` and `mnema tail prune`, and a check for `mnema doctor`."""

from collections.abc import Callable

from mnema.plugin import Check, Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("tail list", f"{__package__}.cli:list_command"))
    register(Command("tail prune", f"{__package__}.cli:prune_command"))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:pruned_tails"))
