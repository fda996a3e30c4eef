"""Which uses of `mnema tail prune` are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Project


def prune_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """An agent may ask what a prune would lose, and no more."""
    if not params.get("dry_run"):
        actor.must_be_person("Pruning a tail", "mnema tail prune TAIL --reason WHY")
