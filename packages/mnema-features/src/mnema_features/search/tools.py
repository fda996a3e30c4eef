"""The search tool. A docstring here is what the model reads."""

from typing import Literal

from mnema.sdk import Scope
from mnema.sdk.tools import ToolContext
from mnema_features.search import search as searching


def search(
    call: ToolContext,
    term: str | None = None,
    kind: Literal["memory", "observation", "correction", "decision", "task", "skill"] | None = None,
    scope: Scope | None = None,
    state: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    limit: int = 20,
) -> object:
    """Search the record. from and to are ISO dates."""
    return searching.abridged(
        searching.search(call.project, searching.Query(term, kind, scope, state, from_, to, limit))
    )
