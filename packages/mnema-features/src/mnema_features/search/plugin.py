"""Registers `mnema search` and its tool."""

from collections.abc import Callable

from mnema.plugin import Command, Tool, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("search", f"{__package__}.cli:search", "Read", 10))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    register(Tool(f"{__package__}.tools:search", advice="Call search before redoing past work."))
