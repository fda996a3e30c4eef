"""Which uses of `mnema init` are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Project
from mnema_features.switches.permissions import check_switch


def init_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """Letting agents accept decisions is a person's choice, here as in `mnema switch`."""
    if params.get("accepts") == "yes":
        check_switch(project, actor, "agent-accepts", "on")
