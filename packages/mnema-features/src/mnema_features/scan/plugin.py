"""Registers `mnema scan`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("scan", f"{__package__}.cli:scan", "Read"))
