"""Registers `mnema adopt`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("adopt", f"{__package__}.cli:adopt_command", "Start"))
