"""Registers `mnema show`, `mnema timeline` and the tool that reads an entry."""

from collections.abc import Callable

from mnema.plugin import Command, Tool, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("show", f"{__package__}.cli:show", "Read", 30))
    register(Command("decision show", f"{__package__}.decision_show:show"))
    register(Command("timeline", f"{__package__}.cli:timeline", "Read", 30))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    register(Tool(f"{__package__}.tools:read_record"))
