"""Finds an item from what a person or an agent calls it."""

import re

from mnema import text
from mnema.errors import NoProjectError, NotFoundError
from mnema.index import queries
from mnema.model import rels
from mnema.model.items import Item, short
from mnema.project.project import Project
from mnema.project.text_checks import screen

LABEL = re.compile(r"(?:(\w+):)?adr-?0*([0-9]{1,9})", re.IGNORECASE)
MIN_ID_PART = 4


def find(project: Project, name: str, kind: str | None = None) -> Item:
    """The one item that an id, a part of one, a label, its number or an own id names."""
    screen("id", name)
    names = [name.strip()]
    if number := re.fullmatch(r"(\w+:)?([0-9]{1,9})", name.strip()):
        names.append(f"{number[1] or ''}ADR-{number[2]}")
    named = (item for one in names for item in matches(project.require_verified(), one))
    found = [item for item in dict.fromkeys(named) if kind in (None, item.kind)]
    if len(found) == 1:
        return found[0]
    if found:
        lines = [
            f"\n  {short(item.id)}  {item.state}  {text.line(item.title or item.body, 70)}"
            for item in found[:10]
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


def unique_name(project: Project, item: Item) -> str:
    """What to call an item in a command: its label, or its id while another shares that."""
    names = (name for name in (item.label, short(item.id)) if len(matches(project, name)) == 1)
    return next(names, item.id)


def matches(project: Project, name: str) -> list[Item]:
    """Every item that a name could mean."""
    if exact := project.item(name):
        return [exact]
    known = known_as(project, name)
    if label := LABEL.fullmatch(name):
        # A bare label means the widest shared tree that has it.
        for tree in project.trees() + project.inherited():
            if label[1] not in (None, tree.scope):
                continue
            if found := queries.decisions_numbered(tree, int(label[2])):
                # "ADR-3" is always the label, but "ADR-0003" may be a document's name for another.
                return list(dict.fromkeys(found + known)) if re.search(r"\D0", name) else found
    if known or label or len(name) < MIN_ID_PART or not re.fullmatch(r"[\w-]+", name):
        return known
    trees = project.trees() + project.inherited()
    found = [item for tree in trees for item in queries.with_id_part(tree, name.lower(), 50)]
    return [item for item in found if item.kind == "decision" or not item.origin]


def known_as(project: Project, name: str) -> list[Item]:
    """The decisions whose documents call them so, in the widest tree that has one."""
    scope, _, key = id_key(name).rpartition(":")
    for tree in project.trees() + project.inherited():
        links = tree.links(rel=rels.KNOWN_AS) if scope.lower() in ("", tree.scope) else ()
        if ids := [link.subject for link in links if id_key(link.target) == key]:
            return tree.items(id=ids, kind="decision")
    return []


def id_key(own_id: str) -> str:
    """What the spellings of a document's id have in common: "sec-002" is "SEC-2"."""
    return re.sub(r"-0+(?=\d+$)", "-", own_id.upper())
