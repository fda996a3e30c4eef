"""Keeps an agent from passing for a person in a command that turns its change into a proposal."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Project, errors


def required(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for such a command: where a host's shell does not show the agent, `--which` must."""
    host = project.registry.hosts.get(actor.which or "")
    if host and not (host.shell_variables or params.get("which") or params.get("dry_run")):
        raise errors.PersonOnlyError(
            f"this shell would pass it off as a person's act; run it with `--which {actor.which}`"
        )
