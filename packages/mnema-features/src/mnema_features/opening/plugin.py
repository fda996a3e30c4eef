"""Registers `mnema brief`, and gives each session and subagent its opening."""

from collections.abc import Callable

from mnema.plugin import Answer, Command, Context, Switch, Tool, hookimpl
from mnema_features.opening.decisions import opening

OPENING = "brief-document"


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("brief", f"{__package__}.cli:brief", "Read", 60))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    register(Tool(f"{__package__}.tools:bootstrap", advice="Call bootstrap if you got no opening."))
    register(Tool(f"{__package__}.tools:rules_before_an_edit"))


@hookimpl
def mnema_register_switches(register: Callable[[Switch], None]) -> None:
    register(Switch(OPENING, "the opening of a session"))


@hookimpl
def mnema_session_open(context: Context) -> Answer | None:
    return opening(context.project) if context.project.channel_enabled(OPENING) else None


mnema_subagent_start = mnema_session_open
