"""Registers `mnema switch`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("switch", f"{__package__}.cli:switch", "Record", 60))
