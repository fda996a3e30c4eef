"""Tells which documents the record already holds."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from mnema.sdk import Item, Project, rels
from mnema_features.adr import bullets, reading
from mnema_features.adr.document import Document
from mnema_features.adr.sources import Source


def match(project: Project, scope: str, sources: Sequence[Source]) -> list[Source]:
    """Give each source the decision it became. Returns imported decisions that none claimed."""
    tree = project.tree(scope)
    free = {item.id: item for item in tree.items(kind="decision", raw=True)}
    names = {link.subject: link.target for link in tree.links(rel=rels.IMPORTED)}

    def pair(
        held: Callable[[Item], Hashable], read: Callable[[Source, Document], Hashable]
    ) -> None:
        by_key = defaultdict(list)
        for item in free.values():
            by_key[held(item)].append(item)
        for source in sources:
            if source.document and not source.item:
                key = read(source, source.document)
                if key is not None and by_key[key]:
                    source.item = free.pop(by_key[key].pop(0).id)
                    same = _held(source.item) == said(source.document)
                    source.action = "unchanged" if same else "changed"

    def moved(item: Item) -> str | None:
        name = names.get(item.id)
        gone = name and not os.path.lexists(os.path.join(project.root, name))
        return os.path.basename(name) if name and gone else None

    pair(lambda item: item.id, lambda _, document: document.origin)
    pair(lambda item: (names.get(item.id), _held(item)), lambda s, d: (s.name, said(d)))
    pair(_held, lambda _, document: said(document))
    # One instructions file holds many rules, so its name identifies none of them.
    pair(
        lambda item: names.get(item.id), lambda s, d: None if bullets.rule(d.rationale) else s.name
    )
    pair(
        lambda item: (moved(item), item.title),
        lambda source, document: (os.path.basename(source.name), document.title),
    )
    return [_earlier(project, item, names[id]) for id, item in free.items() if id in names]


def said(document: Document) -> Hashable:
    return bullets.rule(document.rationale) or document[:3]


def _held(item: Item) -> Hashable:
    return said(Document(item.title, item.body, item.alternatives))


def _earlier(project: Project, item: Item, name: str) -> Source:
    numbered = reading.FILE_NUMBER.match(os.path.basename(name))
    document = Document(item.title, item.body, number=int(numbered[1]) if numbered else None)
    path = os.path.normpath(os.path.join(project.root, name))
    return Source(path, name, name, document, "unchanged", item)
