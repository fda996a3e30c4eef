"""Compares texts by the stems that they share."""

from collections.abc import Iterable

from mnema.sdk import Item, Project, matching, temp_fts, words

MIN_SIMILARITY = 0.6
MAX_TERMS, MAX_COMPARED = 24, 10


def similar_notes(project: Project, note: Item) -> list[Item]:
    """The other active notes of its kind that say much the same as a note, closest first."""
    near: list[Item] = []
    for tree in project.trees():
        shared = matching.sharing(tree, words.terms(note.body)[:MAX_TERMS], matching.MAX_RARE)
        closest = sorted(shared, key=lambda row: -len(shared[row]))[:MAX_COMPARED]
        near += matching.items(tree, closest).values()
    near = [item for item in near if (item.kind, item.state) == (note.kind, "active")]
    own, *others = stem_sets(item.body for item in [note, *near])
    score = {item.id: similarity(own, stems) for item, stems in zip(near, others, strict=True)}
    similar = [item for item in near if item.id != note.id and score[item.id] >= MIN_SIMILARITY]
    return sorted(similar, key=lambda item: (-score[item.id], item.id))


def stem_sets(texts: Iterable[str]) -> list[set[str]]:
    """The stems in each text, leaving out stop words and lone digits."""
    terms = (words.terms(said) for said in texts)
    kept = [[term for term in own if len(term) > 1 or not term.isdigit()] for own in terms]
    with temp_fts.TempFts() as fts:
        return fts.stem_sets(kept)


def similarity(one: set[str], other: set[str]) -> float:
    """The Dice coefficient: 1 for equal sets, and 0 for those with nothing in common."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)
