"""Registers `mnema prove`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("prove", f"{__package__}.cli:prove", "Check", 60))
