"""What a writer must know of a tree: where its tail ends, the record's name, what to cite."""

from collections.abc import Collection

from mnema.index.events import FOLDED
from mnema.index.read_position import load_cursor
from mnema.index.tree import Tree
from mnema.index.where import Where
from mnema.record import hashes, kinds
from mnema.record.roster import Roster
from mnema.record.tail import Cursor


def cursor(tree: Tree, tail: str, head: str) -> Cursor | None:
    """The cursor of a tail, if it is signed to its end and that end is `head`."""
    rows = tree.rows("SELECT cursor FROM tails WHERE name = ? AND head = ?", (tail, head))
    found = [load_cursor(stored) for (stored,) in rows]
    ends_there = found and found[0].head == head and found[0].name == tree.meta["name"]
    return found[0] if ends_there else None


def name(tree: Tree, new_tail: str) -> str:
    """The record's name, or the one that a first tail would give it."""
    if tree.meta.get("name"):
        return str(tree.meta["name"])
    genesis = tree.rows("SELECT name FROM tails WHERE size ORDER BY began, name LIMIT 1")
    return hashes.record_name(genesis[0][0] if genesis else new_tail)


def roster(tree: Tree) -> Roster:
    """Who may sign in the tree."""
    found = Roster(None)
    for entry in tree.events.identities():
        if entry.kind in kinds.IDENTITY:
            found.admit(entry)
    return found


def citations(tree: Tree, tail: str, subjects: Collection[str]) -> list[str]:
    """The heads to cite: the frontier, and tails that hold an enrolment or one of the subjects.

    Only signed heads are cited, since unsigned lines may yet be cut.
    """
    about = Where(subject=subjects)
    rows = tree.rows(
        f"""SELECT signed_head FROM tails
        WHERE name != ? AND signed_head IS NOT NULL
        AND (NOT EXISTS (SELECT 1 FROM cites WHERE hash = signed_head)
            OR id IN (SELECT tail FROM events WHERE identity)
            OR id IN (SELECT tail FROM events WHERE {about.sql} AND {FOLDED}))
        AND NOT EXISTS (
            SELECT 1 FROM cites WHERE hash = signed_head
            AND +tail = (SELECT id FROM tails WHERE name = ?))""",
        (tail, *about.args, tail),
    )
    return sorted(head.hex() for (head,) in rows)
