"""Registers `mnema backup`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("backup", f"{__package__}.cli:backup_group", "Keys", 60))
