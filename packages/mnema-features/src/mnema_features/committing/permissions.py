"""Holds an agent's `mnema record commit` to the rules on the git commands that it runs."""

import shlex
from collections.abc import Mapping
from typing import Any

from mnema.plugin import Change, Context
from mnema.sdk import Actor, Project, approvals, errors, judge, places, wording


def commit_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """Refuse an agent what the gate would stop if the agent ran git itself."""
    if not (actor.which and project.exists):
        return
    message = "\n\n".join(params.get("messages") or ["Update the record"])
    commands = ["git", "add", places.FOLDER], ["git", "commit", "-m", message, places.FOLDER]
    change = Change(command=" && ".join(map(shlex.join, commands)), cwd=project.root)
    if held := approvals.binding(judge(change, Context(project))):
        way_out = "`mnema record commit`"
        if held[0].verdict == "ask":
            way_out += f" or `{approvals.command_for(held[0].target)}`"
        raise errors.PersonOnlyError(
            f"it runs git, and {held[0].explain()} {wording.DATA} Ask the person to run {way_out} "
            "in a terminal of their own"
        )
