"""Registers `mnema ci`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("ci", f"{__package__}.cli:ci", "Check", 60))
