"""Registers `mnema diagram`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("diagram", f"{__package__}.cli:diagram_command", "Read", 40))
