"""Which uses of `mnema init` are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Project
from mnema_features.switches.permissions import check_switch


def init_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """Sharing is a person's choice. So is letting agents accept decisions, as in `mnema switch`."""
    if params.get("share"):
        actor.must_be_person("Sharing a private record", "mnema init --share")
    if params.get("moved_from") is not None:
        actor.must_be_person("Moving a private record", "mnema init --private --moved-from FOLDER")
    if params.get("accepts") == "yes":
        check_switch(project, actor, "agent-accepts", "on")
