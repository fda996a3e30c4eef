"""The search tool. A docstring here is what the model reads."""

from typing import Literal

from mnema.sdk import Scope
from mnema.sdk.tools import ToolContext, synonyms
from mnema_features.search.search import Query, search_record


@synonyms(
    term="query q text terms keyword keywords search",
    kind="type",
    state="status",
    limit="max_results count top_k",
    from_="since after",
    to="until before",
)
def search(
    call: ToolContext,
    term: str | None = None,
    kind: Literal["memory", "observation", "correction", "decision", "task", "skill"] | None = None,
    scope: Scope | None = None,
    state: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    limit: int = 20,
    *,
    as_of: str | None = None,
) -> object:
    """Search the record. from and to are ISO dates."""
    query = Query(term, kind, scope, state, from_, to, limit)
    return search_record(call.project.as_of(as_of), query, abridged=True)
