"""Whether the record already holds a note, or one much like it."""

from mnema.sdk import Item, Project, matching, queries, words

ALIKE = 0.6
MOST_TERMS = 24


def same(project: Project, note: Item, sealed: bool = False) -> Item | None:
    found = queries.same_notes(project.tree(note.scope), note)
    return next((each for each in found if not sealed or "sealed" in each.flags), None)


def alike(project: Project, note: Item) -> list[Item]:
    terms, own = words.terms(note.body)[:MOST_TERMS], stems(note.body)
    found: list[Item] = []
    for tree in project.trees():
        rows = matching.sharing(tree, terms, matching.MAX_RARE)
        closest = sorted(rows, key=lambda row: -len(rows[row]))[:10]
        found += matching.items(tree, closest).values()
    scored = {
        item: similarity(own, stems(item.body))
        for item in found
        if (item.kind, item.state) == (note.kind, "active")
    }
    return sorted(
        (item for item in scored if scored[item] >= ALIKE),
        key=lambda item: (-scored[item], item.id),
    )


def stems(said: str) -> set[str]:
    """Rough ones, which is all that comparing two texts needs."""
    terms = (word for word in words.terms(said) if len(word) > 1 or not word.isdigit())
    return {word.removesuffix("ing").removesuffix("ed").rstrip("se")[:6] for word in terms}


def similarity(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
