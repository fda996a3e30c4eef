"""Registers `mnema doctor` and its checks of the machine."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("doctor", f"{__package__}.cli:doctor", "Hosts", 20))
