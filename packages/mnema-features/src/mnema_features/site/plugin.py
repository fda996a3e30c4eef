"""Registers `mnema site`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("site", f"{__package__}.cli:site", "Check", 70))
