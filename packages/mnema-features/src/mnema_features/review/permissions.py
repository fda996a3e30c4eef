"""Which uses of `mnema review` are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Project


def review_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """Raise if an agent would do more than list what waits."""
    if not params.get("as_json"):
        actor.must_be_person("Reviewing", "mnema review")
