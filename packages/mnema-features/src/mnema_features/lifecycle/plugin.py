"""Registers `mnema upgrade` and `mnema uninstall`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("upgrade", f"{__package__}.cli:upgrade_command", "Hosts"))
    register(Command("uninstall", f"{__package__}.cli:uninstall_command", "Hosts"))
