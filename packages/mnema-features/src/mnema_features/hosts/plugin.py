"""Registers `mnema host`, `mnema instructions` and `mnema rules-file`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("host", f"{__package__}.cli:host", "Hosts", 10))
    register(Command("instructions", f"{__package__}.cli:instructions", "Hosts"))
    register(Command("rules-file", f"{__package__}.cli:scoped_rules", "Hosts"))
