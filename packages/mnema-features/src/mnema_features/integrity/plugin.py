"""Registers `mnema verify` and `mnema tail`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("verify", f"{__package__}.cli:verify_command", "Check"))
    register(Command("tail", f"{__package__}.cli:tail", "Check"))
