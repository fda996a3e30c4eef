"""The tool that gives the rules over a path. A docstring here is what the model reads."""

from mnema.sdk.tools import ToolContext
from mnema_features.rules import why


def governing_rules(call: ToolContext, path: str) -> object:
    """The rules over a path, and the verdict on writing there."""
    return why.why(call.project, path, call.cwd)
