"""Registers `mnema witness`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("witness", f"{__package__}.cli:witness", "Check", 60))
