"""The tools that give what a hook would say. A docstring here is what the model reads."""

from mnema.sdk.tools import ToolContext
from mnema_features.opening import brief


def bootstrap(call: ToolContext) -> object:
    """The decisions in force and the guarded paths."""
    return brief.brief(call.project).text


def rules_before_an_edit(call: ToolContext, path: str) -> object:
    """What the pre-edit hook would say of a path; {} if nothing."""
    return brief.before_an_edit(call.project, path, call.cwd)
