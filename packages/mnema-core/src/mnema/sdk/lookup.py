"""Finds an item from what a person or an agent calls it."""

import re

from mnema import text
from mnema.errors import NoProjectError, NotFoundError
from mnema.model.items import Item, short
from mnema.project.project import Project
from mnema.project.text_checks import screen

LABEL = re.compile(r"(?:(\w+):)?adr-?0*([0-9]{1,9})", re.IGNORECASE)
SHORTEST = 4


def find(project: Project, name: str, kind: str | None = None) -> Item:
    """By id, by ADR label, or by the start or end of an id. Exactly one item must fit."""
    screen("id", name)
    found = [
        item
        for item in matches(project.require_verified(), name.strip())
        if kind in (None, item.kind)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        lines = [
            f"\n  {short(each.id)}  {each.state}  {text.line(each.title or each.body, 70)}"
            for each in found[:10]
        ]
        raise NotFoundError(
            f"{text.line(name)} names {len(found)} entries; give one of these ids:{''.join(lines)}"
        )
    if not project.exists:
        raise NoProjectError(project.root)
    if project.past:
        raise NotFoundError(f"nothing was called {text.line(name, 80)!r} on {project.past[:10]}")
    listed = kind or (LABEL.fullmatch(name.strip()) and "decision")
    listing = f"{listed} list" if listed else "search"
    raise NotFoundError(
        f"no {kind or 'entry'} is called {text.line(name, 80)!r}; "
        f"`mnema {listing}` shows what there is"
    )


def matches(project: Project, name: str) -> list[Item]:
    if exact := project.item(name):
        return [exact]
    if label := LABEL.fullmatch(name):
        # A bare label means the widest shared tree that has it.
        for tree in project.trees() + project.inherited():
            if label[1] not in (None, tree.scope):
                continue
            if found := tree.items("kind = 'decision' AND number = ?", int(label[2])):
                return found
        return []
    if len(name) < SHORTEST or not re.fullmatch(r"[\w-]+", name):
        return []
    where = "rowid IN (SELECT rowid FROM items WHERE id GLOB ? OR id GLOB ?)"
    patterns = f"{name.lower()}*", f"*{name.lower()}"
    trees = project.trees() + project.inherited()
    found = [item for tree in trees for item in tree.items(where, *patterns, limit=50)]
    return [item for item in found if item.kind == "decision" or not item.origin]
