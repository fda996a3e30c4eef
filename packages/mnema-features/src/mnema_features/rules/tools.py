"""The tool that gives the rules over a path. A docstring here is what the model reads."""

from mnema.sdk.tools import ToolContext, synonyms
from mnema_features.rules import why


@synonyms(path="paths file file_path filename")
def governing_rules(call: ToolContext, path: str, *, as_of: str | None = None) -> object:
    """The rules over a path, and the verdict on writing there."""
    return why.why(call.project.as_of(as_of), path, call.cwd)
