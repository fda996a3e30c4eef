"""Which imports and exports are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Project
from mnema_features.mending import named_agent


def import_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema decision import`."""
    if params.get("accept") is not None:
        command = "mnema decision import PATH --accept WHY"
        actor.must_be_person("Applying imported statuses", command)
    if params.get("sync"):
        named_agent.required(project, actor, params)


def export_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema export`."""
    if params.get("form") == "madr" and (scope := params.get("scope", "public")) != "public":
        command = f"mnema export --format madr --scope {scope}"
        actor.must_be_person(f"Copying the {scope} tree into files", command)
    if params.get("with_text"):
        command = "mnema export --format ocsf --with-text"
        actor.must_be_person("Exporting every event's text, quarantined or not,", command)
