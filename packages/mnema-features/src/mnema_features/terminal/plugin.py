"""Registers `mnema help`. The core finds `door.py` by the entry point `mnema.terminal`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("help", f"{__package__}.cli:help_command", "Start", 80))
