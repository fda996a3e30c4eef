"""Registers `mnema refs`, `mnema audit` and their tools."""

from collections.abc import Callable

from mnema.plugin import Command, Tool, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("refs", f"{__package__}.cli:show_refs", "Work", 60))
    register(Command("audit", f"{__package__}.cli:audit", "Work", 60))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    for question in ("timeline", "refs", "accountability", "exposure", "antipatterns"):
        register(Tool(f"{__package__}.tools:audit_{question}"))
