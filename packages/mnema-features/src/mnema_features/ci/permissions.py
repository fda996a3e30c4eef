"""Which uses of `mnema ci` are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Project


def ci_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema ci`: `--run-checks` trusts every command that the base declares."""
    if params.get("run_checks"):
        actor.must_be_person("Running checks that nobody has trusted", "mnema check trust")
