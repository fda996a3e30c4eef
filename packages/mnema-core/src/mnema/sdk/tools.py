"""What an MCP tool is handed."""

from typing import NamedTuple

from mnema.project.actor import Actor
from mnema.project.project import Project


class ToolContext(NamedTuple):
    """A tool's first argument: the project, the agent that calls, and the server's folder."""

    project: Project
    actor: Actor
    cwd: str
