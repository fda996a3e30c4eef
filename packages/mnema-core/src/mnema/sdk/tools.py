"""What an MCP tool is handed, and how it names its arguments."""

from collections.abc import Callable
from typing import NamedTuple

from mnema.declarations import Function
from mnema.project.actor import Actor
from mnema.project.project import Project


class ToolContext(NamedTuple):
    """A tool's first argument: the project, the agent that calls, and the server's folder."""

    project: Project
    actor: Actor
    cwd: str


def synonyms(**words: str) -> Callable[[Function], Function]:
    """Let a tool take other names for its parameters, as in `@synonyms(term="query text")`."""

    def declare(function: Function) -> Function:
        vars(function)["synonyms"] = {name.rstrip("_"): said for name, said in words.items()}
        return function

    return declare
