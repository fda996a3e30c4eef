"""Registers `mnema lsp`."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("lsp", f"{__package__}.cli:lsp", "Hosts", 90))
