"""Tells which documents the record already holds."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from mnema.sdk import Item, Project, rels
from mnema_features.adr import naming, rule_words
from mnema_features.adr.document import Document
from mnema_features.adr.sources import Source
from mnema_features.decisions import SHARED_AS
from mnema_features.history import amendments


def match(project: Project, scope: str, sources: Sequence[Source]) -> list[Source]:
    """Give each source the decision it became. Returns imported decisions that none claimed."""
    tree = project.tree(scope)
    free = {item.id: item for item in tree.items(kind="decision", raw=True)}
    names = {link.subject: link.target for link in tree.links(rel=rels.IMPORTED)}

    # A shared decision's earlier texts stay with its private original.
    shared = (link for own in project.trees("private") for link in own.links(rel=SHARED_AS))
    originals = {link.target: project.item(link.subject, "private") for link in shared}

    # A file that still says what its decision said before an amendment is unchanged.
    earlier = {
        _item_key(version): item.id
        for item in free.values()
        for amended in filter(None, (item, originals.get(item.id)))
        for version in amendments.earlier_versions(project, amended)
    }

    def pair(
        of_item: Callable[[Item], Hashable], of_source: Callable[[Source, Document], Hashable]
    ) -> None:
        """Match the sources and the decisions that are left, where these two keys agree."""
        by_key = defaultdict(list)
        for item in free.values():
            by_key[of_item(item)].append(item)
        for source in sources:
            if source.document and not source.item:
                key = of_source(source, source.document)
                if key is not None and by_key[key]:
                    source.item = free.pop(by_key[key].pop(0).id)
                    said = text_key(source.document)
                    same = said == _item_key(source.item) or earlier.get(said) == source.item.id
                    source.action = "unchanged" if same else "changed"

    def vanished_file(item: Item) -> str | None:
        name = names.get(item.id)
        gone = name and not os.path.lexists(os.path.join(project.root, name))
        return os.path.basename(name) if name and gone else None

    # From the surest sign to the weakest: the id, path and text, text, path, and a moved file.
    pair(lambda item: item.id, lambda _, document: document.origin)
    pair(
        lambda item: (names.get(item.id), _item_key(item)),
        lambda source, document: (source.name, text_key(document)),
    )
    pair(_item_key, lambda _, document: text_key(document))
    pair(lambda item: item.id, lambda _, document: earlier.get(text_key(document)))
    pair(
        lambda item: names.get(item.id),
        # One instructions file holds many rules, so its name identifies none of them.
        lambda source, document: None if rule_words(document.rationale) else source.name,
    )
    pair(
        lambda item: (vanished_file(item), item.title),
        lambda source, document: (os.path.basename(source.name), document.title),
    )
    return [_as_source(project, item, names[id]) for id, item in free.items() if id in names]


def text_key(document: Document) -> Hashable:
    """What two documents that say the same have in common."""
    whole = document.title, document.rationale, document.alternatives
    return rule_words(document.rationale) or whole


def _item_key(item: Item) -> Hashable:
    return text_key(Document(item.title, item.body, item.alternatives))


def _as_source(project: Project, item: Item, name: str) -> Source:
    """A decision from an earlier import, as if its file had been read again."""
    numbered = naming.FILE_NUMBER.match(os.path.basename(name))
    document = Document(item.title, item.body, number=int(numbered[1]) if numbered else None)
    path = os.path.normpath(os.path.join(project.root, name))
    return Source(path, shown=name, name=name, document=document, action="unchanged", item=item)
