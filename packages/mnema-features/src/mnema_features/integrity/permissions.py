"""Which repairs are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Project


def repair_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """Only a person sets lines aside."""
    if params.get("set_aside"):
        actor.must_be_person("Setting lines aside", "mnema tail repair --set-aside")
