"""The tool that reads one entry. A docstring here is what the model reads."""

from mnema.sdk.tools import ToolContext
from mnema_features.history import history


def read_record(call: ToolContext, id: str) -> object:
    """One entry in full, with links and history. id may be a label such as ADR-1."""
    return history.show(call.project, id)
