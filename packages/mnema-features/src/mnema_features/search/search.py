"""Search: BM25 over stemmed words, any of which may match. Any text is a valid query."""

from functools import partial
from typing import NamedTuple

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
    text,
    visibility,
    wording,
    words,
)

KINDS = (*NOTES, "decision", "task", "skill")
MOVED = [state.lower() for kind in moves.FIRST for state in moves.states(kind)]
STATES = sorted({*MOVED, "active", "retracted", "sealed"})
MOST, MOST_TERMS, ENDS = 200, 64, 10_000
# A word in more entries than this tells little, and ranking them all would take long.
COMMON = 2000


class Query(NamedTuple):
    term: str | None = None
    kind: str | None = None
    scope: str | None = None
    state: str | None = None
    since: str | None = None
    until: str | None = None
    limit: int = 20
    raw: bool = False


class Result(NamedTuple):
    id: str
    kind: str
    label: str
    text: str
    state: str
    standing: str
    scope: str
    at: str


class Results(NamedTuple):
    results: list[Result]


def search(project: Project, query: Query) -> Results:
    """With no term, the newest entries. A replaced note's words find its replacement."""
    if query.kind not in (None, *KINDS):
        raise MnemaError(f"there is no kind {query.kind!r}; use one of {', '.join(KINDS)}")
    if query.state and query.state.lower() not in STATES:
        raise MnemaError(f"there is no state {query.state!r}; use one of {', '.join(STATES)}")
    if not 1 <= query.limit <= MOST:
        raise MnemaError(f"the limit must be from 1 to {MOST}")
    query = query._replace(since=dates.start(query.since), until=dates.end(query.until))
    trees = (project if query.scope == "global" else project.require()).trees()
    trees += project.inherited()
    term = (query.term or "").strip().encode("utf-8", "replace").decode()
    found = [
        each
        for tree in trees
        for each in (_ranked(tree, term, query) if term else _newest(tree, query))
    ]
    found.sort(key=lambda pair: (pair[0], pair[1].at, pair[1].id), reverse=True)
    items = [item for _, item in found]
    if len(term) > 4:
        items = [*lookup.matches(project, term[:100]), *items] if _is_name(term) else items
    if query.state != "retracted":
        items = [each for item in items if (each := visibility.current(project, item))]
    kept = [item for item in dict.fromkeys(items) if _wanted(item, query)]
    return Results([_result(item) for item in kept[: query.limit]])


def by_term(project: Project, term: str, limit: int) -> Results:
    """`search`, as the library calls it."""
    return search(project, Query(term, limit=limit))


def abridged(found: Results) -> Results:
    """For a model, which can ask for the rest."""
    return Results([each._replace(text=text.line(each.text, 400)) for each in found.results])


def _is_name(term: str) -> bool:
    return bool(lookup.LABEL.fullmatch(term)) or (
        len(term) >= 8 and not term.strip("0123456789abcdef-")
    )


def _ranked(tree: Tree, term: str, query: Query) -> list[tuple[float, Item]]:
    best = partial(matching.ranked, tree, filters=_filters(query), limit=2 * query.limit + 20)
    if lookup.LABEL.fullmatch(term):
        return best([" ".join(words.sequence(term))])
    ends = term if len(term) < 2 * ENDS else f"{term[:ENDS]} {term[-ENDS:]}"
    terms = words.terms(ends)[:500] or words.sequence(ends)[:MOST_TERMS]
    counts = {each: matching.count(tree, each, COMMON + 1) for each in terms}
    found = sorted((each for each in terms if counts[each]), key=counts.__getitem__)[:MOST_TERMS]
    if telling := [each for each in found if counts[each] <= COMMON]:
        return best(telling)
    if not found:
        return []
    # Every word is common, so the newest entries usually hold enough to rank.
    recent = best(found, among_newest=COMMON)
    return recent if len(recent) >= query.limit else best(found)


def _newest(tree: Tree, query: Query) -> list[tuple[float, Item]]:
    return [(0, item) for item in matching.newest(tree, _filters(query), 2 * query.limit + 20)]


def _filters(query: Query) -> matching.Filters:
    kinds = [query.kind] if query.kind else KINDS
    return matching.Filters(kinds, query.state, query.since, query.until)


def _wanted(item: Item, query: Query) -> bool:
    states = [query.state.lower()] if query.state else []
    shown = item.state.lower() in states if states else item.state not in ("retracted", "sealed")
    hidden = {"expired", "not-yet-valid"} | (set() if query.raw else {"quarantined"})
    shown = shown and hidden.isdisjoint(item.flags.split())
    shown = shown and (item.kind == "decision" or not item.origin)
    dated = (query.since or "") <= item.at <= (query.until or "~")
    return shown and dated and query.kind in (None, item.kind) and query.scope in (None, item.scope)


def _result(item: Item) -> Result:
    return Result(
        item.id,
        item.kind,
        item.label,
        item.text,
        item.state,
        wording.standing(item),
        item.scope,
        item.at,
    )
