"""Listing notes with their cues."""

from typing import NamedTuple

from mnema.sdk import NOTES, Item, Project, rels, wording
from mnema_features.recall import AT, BEFORE, TYPE


class Note(NamedTuple):
    id: str
    label: str
    kind: str
    text: str
    state: str
    standing: str
    scope: str
    at: str
    who: str
    which: str | None
    session: str | None
    type: str | None
    tags: list[str]
    recall: list[str]
    paths: list[str]
    commands: list[str]


class Notes(NamedTuple):
    notes: list[Note]


def notes(
    project: Project,
    scope: str | None = None,
    tag: str | None = None,
    type: str | None = None,
    limit: int = 100,
) -> Notes:
    """The newest notes that stand, oldest first."""
    labels = ((rels.TAG, tag), (TYPE, type))
    linked = [(rel, target.lower()) for rel, target in labels if target]
    trees = (project if scope == "global" else project.require()).trees(*filter(None, [scope]))
    found = [
        each
        for tree in trees
        for each in tree.items(
            kind=NOTES, state=("active", "sealed"), linked=linked, order="newest", limit=limit
        )
    ]
    return Notes(
        [view(project, item) for item in sorted(found, key=lambda e: (e.at, e.id))[-limit:]]
    )


def view(project: Project, item: Item) -> Note:
    links = project.links(item.id)
    types, *cues = (
        [e.target for e in links if e.rel == rel]
        for rel in (TYPE, rels.TAG, rels.RECALL, AT, BEFORE)
    )
    about = (
        item.id,
        item.label,
        item.kind,
        item.text,
        item.state,
        wording.standing(item),
        item.scope,
    )
    return Note(*about, item.at, item.who, item.which, item.run, next(iter(types), None), *cues)
