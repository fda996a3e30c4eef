"""Compares texts by the stems that they share."""

from collections.abc import Callable, Collection, Iterable

from mnema.sdk import Item, Project, matching, temp_fts, words

MIN_SIMILARITY = 0.6
MAX_TERMS, MAX_COMPARED = 24, 10


def similar_notes(project: Project, note: Item) -> list[Item]:
    """The other active notes of its kind that say much the same as a note, closest first."""
    return _similar(project, note, ("active",), lambda item: item.body)


def similar_decisions(project: Project, decision: Item) -> list[Item]:
    """The other live decisions with much the same title or rule as a decision."""
    live = "proposed", "accepted"
    by_title = _similar(project, decision, live, lambda item: item.title)
    by_rule = _similar(project, decision, live, lambda item: item.rule or "")
    return list(dict.fromkeys(by_title + by_rule))


def _similar(
    project: Project, item: Item, states: Collection[str], text_of: Callable[[Item], str]
) -> list[Item]:
    near: list[Item] = []
    for tree in project.trees():
        shared = matching.sharing(tree, words.terms(text_of(item))[:MAX_TERMS], matching.MAX_RARE)
        closest = sorted(shared, key=lambda row: -len(shared[row]))[:MAX_COMPARED]
        near += matching.items(tree, closest).values()
    near = [other for other in near if other.kind == item.kind and other.state in states]
    own, *others = stem_sets(map(text_of, [item, *near]))
    score = {other.id: similarity(own, stems) for other, stems in zip(near, others, strict=True)}
    similar = [other for other in near if other.id != item.id and score[other.id] >= MIN_SIMILARITY]
    return sorted(similar, key=lambda other: (-score[other.id], other.id))


def stem_sets(texts: Iterable[str]) -> list[set[str]]:
    """The stems in each text, leaving out stop words and lone digits."""
    terms = (words.terms(said) for said in texts)
    kept = [[term for term in own if len(term) > 1 or not term.isdigit()] for own in terms]
    with temp_fts.TempFts() as fts:
        return fts.stem_sets(kept)


def similarity(one: set[str], other: set[str]) -> float:
    """The Dice coefficient: 1 for equal sets, and 0 for those with nothing in common."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)
