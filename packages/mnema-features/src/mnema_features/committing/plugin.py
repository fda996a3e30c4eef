"""Registers `mnema record commit`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("record", f"{__package__}.cli:record", "Share", 10))
