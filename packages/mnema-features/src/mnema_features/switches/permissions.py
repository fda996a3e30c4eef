"""Which switches are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Project


def switch_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema switch`."""
    check_switch(project, actor, params.get("channel") or "", params.get("state") or "")


def check_switch(project: Project, actor: Actor, channel: str, state: str) -> None:
    """Raise unless the actor may set a channel to a state."""
    declared = project.registry.switches.get(channel)
    if declared and state not in declared.agent_may:
        actor.must_be_person(f"Switching {channel} {state}", f"mnema switch {state} {channel}")
