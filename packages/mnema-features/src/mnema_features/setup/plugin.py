"""Registers the first commands, what `mnema` alone prints, and the checks of the folder."""

from collections.abc import Callable

from mnema.plugin import Check, Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("tour", f"{__package__}.cli:tour_command", "Start"))
    register(Command("init", f"{__package__}.cli:init_command", "Start"))
    register(Command("status", f"{__package__}.cli:status_command", "Start"))
    register(Command("", f"{__package__}.cli:welcome"))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:sharing"))
    register(Check("doctor", f"{__package__}.checks:formatters"))
