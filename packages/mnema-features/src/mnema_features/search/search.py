"""Searches the record by BM25 over stemmed words, any of which may match, and by meaning."""

from functools import partial
from typing import NamedTuple

from attrs import frozen

from mnema.sdk import (
    NOTES,
    Item,
    MnemaError,
    Project,
    Tree,
    dates,
    lookup,
    matching,
    moves,
    ranking,
    text,
    visibility,
    wording,
    words,
)
from mnema.sdk.results import AboutItem
from mnema_features.recall.closeness import closeness

KINDS = (*NOTES, "decision", "task", "skill")
MOVED = [state.lower() for kind in moves.FIRST for state in moves.states(kind)]
STATES = sorted({*MOVED, "active", "retracted", "sealed"})
MAX_RESULTS, MAX_TERMS, MAX_END_CHARS, MAX_ABRIDGED_CHARS = 200, 64, 10_000, 400
# A word in more entries than this tells little, and ranking them all would take long.
MAX_ENTRIES_A_WORD = 2000
# What the best match by words adds to a cosine, and the cosine that suffices with no word.
WORDS_WEIGHT, MIN_CLOSENESS = 0.4, 0.38


class Query(NamedTuple):
    """What to search for. Any text is a valid `term`. With `raw`, quarantined items match too."""

    term: str | None = None
    kind: str | None = None
    scope: str | None = None
    state: str | None = None
    since: str | None = None
    until: str | None = None
    limit: int = 20
    raw: bool = False


@frozen
class SearchResult(AboutItem):
    """An entry that matches. The tool shortens `text` and `rationale` to 400 characters."""

    id: str
    kind: str
    label: str
    text: str
    state: str
    standing: str
    scope: str
    at: str


@frozen
class SearchResults:
    """The entries that match, best first."""

    results: list[SearchResult]


def search_record(project: Project, query: Query, abridged: bool = False) -> SearchResults:
    """The best matches or, with no term, the newest entries.

    A replaced note's words find its replacement. `abridged` is for a model, which can ask for more.
    """
    query = _checked(query)
    trees = (project if query.scope == "global" else project.require()).trees()
    term = (query.term or "").strip().encode("utf-8", "replace").decode()
    scored: list[tuple[float, Item]] = []
    for tree in trees + project.inherited():
        scored += _ranked(tree, term, query) if term else _newest(tree, query)
    is_name = _is_name(term) or bool(lookup.known_as(project, term[:100]))
    if term and not is_name:
        scored = _with_meaning(project, term, scored)
    scored.sort(key=lambda pair: (pair[0], pair[1].at, pair[1].id), reverse=True)
    items = lookup.matches(project, term[:100]) if is_name else []
    items += [item for _, item in scored]
    if query.state != "retracted":
        items = [current for item in items if (current := visibility.current(project, item))]
    kept = [item for item in dict.fromkeys(items) if _wanted(item, query)]
    return SearchResults([_result(item, abridged) for item in kept[: query.limit]])


def by_term(project: Project, term: str, limit: int) -> SearchResults:
    """A search as the library calls it."""
    return search_record(project, Query(term, limit=limit))


def _checked(query: Query) -> Query:
    """A valid query, with its dates as timestamps."""
    if query.kind not in (None, *KINDS):
        raise MnemaError(f"there is no kind {query.kind!r}; use one of {', '.join(KINDS)}")
    if query.state and query.state.lower() not in STATES:
        raise MnemaError(f"there is no state {query.state!r}; use one of {', '.join(STATES)}")
    if not 1 <= query.limit <= MAX_RESULTS:
        raise MnemaError(f"the limit must be from 1 to {MAX_RESULTS}")
    return query._replace(since=dates.start(query.since), until=dates.end(query.until))


def _is_name(term: str) -> bool:
    """Whether a term reads as an ADR label or a part of an id."""
    if lookup.LABEL.fullmatch(term):
        return len(term) > 4
    return len(term) >= 8 and not term.strip("0123456789abcdef-")


def _ranked(tree: Tree, term: str, query: Query) -> list[tuple[float, Item]]:
    best = partial(ranking.ranked, tree, filters=_filters(query), limit=_to_fetch(query))
    if lookup.LABEL.fullmatch(term):
        return best([" ".join(words.sequence(term))])
    if len(term) >= 2 * MAX_END_CHARS:
        term = f"{term[:MAX_END_CHARS]} {term[-MAX_END_CHARS:]}"
    terms = words.terms(term)[:500] or words.sequence(term)[:MAX_TERMS]
    counts = {word: matching.count(tree, word, MAX_ENTRIES_A_WORD + 1) for word in terms}
    rarest = sorted((word for word in terms if counts[word]), key=counts.__getitem__)[:MAX_TERMS]
    if telling := [word for word in rarest if counts[word] <= MAX_ENTRIES_A_WORD]:
        return best(telling)
    if not rarest:
        return []
    # Every word is common, so the newest entries usually hold enough to rank.
    recent = best(rarest, among_newest=MAX_ENTRIES_A_WORD)
    return recent if len(recent) >= query.limit else best(rarest)


def _with_meaning(
    project: Project, term: str, scored: list[tuple[float, Item]]
) -> list[tuple[float, Item]]:
    """The matches with their closeness in meaning added, and the items that are only close."""
    if not (close := closeness(project, [term[:MAX_END_CHARS]])):
        return scored
    best, least = max((score for score, _ in scored), default=0) or 1, min(close.values())
    mixed = [(WORDS_WEIGHT * own / best + close.get(item.id, least), item) for own, item in scored]
    others = close.keys() - {item.id for _, item in scored}
    found = (project.item(id) for id in others if close[id] >= MIN_CLOSENESS)
    return mixed + [(close[item.id], item) for item in found if item]


def _newest(tree: Tree, query: Query) -> list[tuple[float, Item]]:
    return [(0, item) for item in ranking.newest(tree, _filters(query), _to_fetch(query))]


def _to_fetch(query: Query) -> int:
    """How many rows to ask a tree for, since `_wanted` will drop some."""
    return 2 * query.limit + 20


def _filters(query: Query) -> ranking.Filters:
    kinds = [query.kind] if query.kind else KINDS
    return ranking.Filters(kinds, query.state, query.since, query.until)


def _wanted(item: Item, query: Query) -> bool:
    flags = item.flags.split()
    if "expired" in flags or "not-yet-valid" in flags or ("quarantined" in flags and not query.raw):
        return False
    if item.origin and item.kind != "decision":
        return False
    if query.state:
        in_state = item.state.lower() == query.state.lower()
    else:
        in_state = item.state not in ("retracted", "sealed")
    in_dates = (query.since or item.at) <= item.at <= (query.until or item.at)
    in_kind_and_scope = query.kind in (None, item.kind) and query.scope in (None, item.scope)
    return in_state and in_dates and in_kind_and_scope


def _result(item: Item, abridged: bool) -> SearchResult:
    said, standing = item.text, wording.standing(item)
    if abridged:
        said = text.line(said, MAX_ABRIDGED_CHARS)
        item = item._replace(body=text.line(item.body, MAX_ABRIDGED_CHARS))
    return SearchResult(
        item.id, item.kind, item.label, said, item.state, standing, item.scope, item.at, item=item
    )
