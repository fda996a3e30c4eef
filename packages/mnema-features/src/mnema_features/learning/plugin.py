"""Registers the commands and tools for corrections, premortems and doubted claims."""

from collections.abc import Callable

from mnema.plugin import Command, Tool, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("correct", f"{__package__}.cli:correct", "Learn", 10))
    register(Command("premortem", f"{__package__}.cli:premortem", "Learn", 10))
    register(Command("ruminate", f"{__package__}.cli:ruminate", "Learn", 70))
    register(Command("replay", f"{__package__}.cli:replay_run", "Learn", 70))
    register(Command("stats", f"{__package__}.cli:show_stats", "Learn", 70))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    register(Tool(f"{__package__}.tools:premortem"))
    register(Tool(f"{__package__}.tools:record_correction", writes=True))
    register(Tool(f"{__package__}.tools:ruminate", writes=True))
