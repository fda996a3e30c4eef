"""Registers the first commands, and what `mnema` alone prints."""

from collections.abc import Callable

from mnema.plugin import Command, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("tour", f"{__package__}.cli:tour", "Start"))
    register(Command("init", f"{__package__}.cli:init", "Start"))
    register(Command("status", f"{__package__}.cli:status", "Start"))
    register(Command("", f"{__package__}.cli:welcome"))
