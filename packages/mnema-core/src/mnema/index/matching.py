"""Look-ups in a tree's full-text index, each bounded however large the tree is."""

import json
from collections.abc import Collection, Sequence

from mnema.index.schema import ITEM
from mnema.index.tree import Tree
from mnema.model import rels
from mnema.model.items import Item

FEW = 100


def holding(tree: Tree, term: str, most: int) -> list[int] | None:
    """The rows that hold a word. None if more than `most` do."""
    rows = tree.rows("SELECT rowid FROM words WHERE words MATCH ? LIMIT ?", (f'"{term}"', most + 1))
    return [row for (row,) in rows] if len(rows) <= most else None


def count(tree: Tree, term: str, most: int) -> int:
    """How many rows hold a word, counting no further than `most`."""
    sql = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"
    return int(tree.rows(sql, (f'"{term}"', most))[0][0])


def sharing(tree: Tree, terms: Sequence[str], most: int) -> dict[int, list[str]]:
    """Each row that holds one of the terms, with those it holds. Common terms are passed over."""
    found: dict[int, list[str]] = {}
    for term in terms:
        for row in holding(tree, term, most) or ():
            found.setdefault(row, []).append(term)
    return found


def items(tree: Tree, rows: Collection[int]) -> dict[int, Item]:
    sql = f"SELECT row, {ITEM} FROM items WHERE row IN (SELECT value FROM json_each(?))"
    return (
        {row: tree.read(rest) for row, *rest in tree.rows(sql, (json.dumps([*rows]),))}
        if rows
        else {}
    )


def cued(tree: Tree, stemmed: str, most: int) -> list[tuple[str, str]]:
    """The subject and phrase of the newest recall cues that occur in a stemmed text."""
    # "!" is the character after a space, so the range holds each phrase that starts with the stem.
    sql = """SELECT subject, target FROM json_each(?) CROSS JOIN links INDEXED BY links_address
        WHERE rel = ? AND address >= value AND address < value || '!'
        AND instr(?, ' ' || address || ' ') ORDER BY at DESC, subject, target LIMIT ?"""
    return tree.rows(sql, (json.dumps([*set(stemmed.split())]), rels.RECALL, f" {stemmed} ", most))
