"""Which uses of recall and search are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Project


def check_raw(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """Raise if an agent gives `--include-raw`."""
    if params.get("raw"):
        actor.must_be_person("Reading quarantined text", "mnema review")
