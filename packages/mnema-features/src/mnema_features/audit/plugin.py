"""Registers `mnema refs`, `mnema audit` and their tools."""

from collections.abc import Callable

from mnema.plugin import Command, Tool, hookimpl


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("refs", f"{__package__}.cli:refs", "Work", 60))
    register(Command("audit", f"{__package__}.cli:audit", "Work", 60))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    register(Tool(f"{__package__}.tools:audit_timeline"))
    register(Tool(f"{__package__}.tools:audit_refs"))
    register(Tool(f"{__package__}.tools:audit_accountability"))
    register(Tool(f"{__package__}.tools:audit_exposure"))
    register(Tool(f"{__package__}.tools:audit_antipatterns"))
