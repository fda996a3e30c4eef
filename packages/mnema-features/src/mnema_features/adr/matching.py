"""Tells which documents the record already holds."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence

from mnema.sdk import Item, Project, rels
from mnema_features.adr import differences, naming, rewording, rule_words
from mnema_features.adr.document import Document
from mnema_features.adr.sources import Source
from mnema_features.adr.stamps import squeezed
from mnema_features.decisions import LIVE_STATES
from mnema_features.decisions.permissions import guard_links


def match(
    project: Project,
    scope: str,
    sources: Sequence[Source],
    among: Collection[str] | None = None,
    exists: Callable[[str], bool] | None = None,
) -> list[Source]:
    """Give each source the decision it became. Returns imported decisions that none claimed.

    `among` limits the decisions to some ids. `exists` says whether the project has a file.
    """
    tree = project.tree(scope)
    exists = exists or (lambda name: os.path.lexists(os.path.join(project.root, name)))
    names = {link.subject: link.target for link in tree.links(rel=rels.IMPORTED, subject=among)}
    gone = {name for name in {*names.values()} if not exists(name)}
    pairing = _Pairing(project, tree.items(kind="decision", id=among, raw=True), sources, names)
    pairing.run(gone)
    read = {source.name for source in sources if source.document}
    for source in sources:
        if (item := source.item) and source.document:
            source.changes = differences.texts(project, source, item, source.document)
            source.action = "changed" if source.changes else "unchanged"
            was = source.recorded_as = names.get(item.id)
            has_left = was in gone or (was in read and bool(rule_words(item.body)))
            source.has_moved = has_left and was != source.name and not source.is_outside
    own_ids = {link.subject: link.target for link in tree.links(rel=rels.KNOWN_AS, subject=among)}
    left = (item for item in pairing.free.values() if item.id in names)
    return [_as_source(project, item, names[item.id], own_ids.get(item.id)) for item in left]


def text_key(document: Document) -> Hashable:
    """What two documents that say the same have in common."""
    own = rule_words(document.rationale)
    whole = document.title, document.rationale, document.alternatives or ""
    return tuple(map(squeezed, [own] if own else whole))


def item_key(item: Item) -> Hashable:
    return text_key(Document(item.title, item.body, item.alternatives))


class _Pairing:
    """Sources and decisions, of which those that are still `free` have no partner."""

    def __init__(
        self, project: Project, items: list[Item], sources: Sequence[Source], names: dict[str, str]
    ) -> None:
        self.project, self.sources, self.names = project, sources, names
        self.free = {item.id: item for item in items}

    def run(self, gone: set[str]) -> None:
        """Pair them, from the surest sign to the weakest. The files named in `gone` are."""
        name_of = self.names.get
        keys = {id: item_key(item) for id, item in self.free.items()}
        said = {source: text_key(document) for source, document in self._waiting()}
        self._pair(lambda item: item.id, lambda _, document: document.origin)
        self._pair(
            lambda item: (name_of(item.id), keys[item.id], item.title),
            lambda source, document: (source.name, said[source], document.title),
        )
        self._pair(
            lambda item: (name_of(item.id), keys[item.id]),
            lambda source, _: (source.name, said[source]),
        )
        # One instructions file holds many rules, so its name identifies none of them.
        self._pair(
            lambda item: None if rule_words(item.body) else name_of(item.id),
            lambda source, document: None if rule_words(document.rationale) else source.name,
        )
        self._pair(lambda item: keys[item.id], lambda source, _: said[source])
        if self._waiting():
            # A file may still say what its decision said before an amendment.
            earlier = {
                item_key(version): item.id
                for item in self.free.values()
                for version in differences.versions(self.project, item)[1:]
            }
            self._pair(lambda item: item.id, lambda source, _: earlier.get(said[source]))
        self._pair(
            lambda item: name_of(item.id) in gone and item.title,
            lambda _, document: document.title,
        )
        self._pair_reworded()

    def _waiting(self) -> list[tuple[Source, Document]]:
        return [(one, one.document) for one in self.sources if one.document and not one.item]

    def _pair(
        self, of_item: Callable[[Item], Hashable], of_source: Callable[[Source, Document], Hashable]
    ) -> None:
        """Match the sources and the decisions that are left, where these two keys agree."""
        by_key = defaultdict(list)
        for item in self.free.values():
            by_key[of_item(item)].append(item)
        for source, document in self._waiting():
            if (key := of_source(source, document)) is not None and by_key[key]:
                source.item = self.free.pop(by_key[key].pop(0).id)

    def _pair_reworded(self) -> None:
        old: defaultdict[str | None, list[tuple[Item, str]]] = defaultdict(list)
        new: defaultdict[str, list[tuple[Source, str]]] = defaultdict(list)
        for item in self.free.values():
            if item.state in LIVE_STATES and (wording := rule_words(item.body)):
                old[self.names.get(item.id)].append((item, wording))
        for source, document in self._waiting():
            if wording := rule_words(document.rationale):
                new[source.name].append((source, wording))
        for name, rules in new.items():
            for i, j in rewording.pairs([one[1] for one in old[name]], [one[1] for one in rules]):
                (item, before), (source, after) = old[name][i], rules[j]
                # A guard would go on enforcing the old words, so that is another rule.
                if rewording.keeps_code(before, after) or not guard_links(self.project, item):
                    source.item = self.free.pop(item.id)


def _as_source(project: Project, item: Item, name: str, own_id: str | None) -> Source:
    """A decision from an earlier import, as if its file had been read again."""
    names = naming.read("", os.path.splitext(os.path.basename(name))[0])
    document = Document(item.title, item.body, number=names.number, own_id=own_id or names.own_id)
    path = os.path.normpath(os.path.join(project.root, name))
    return Source(path, shown=name, name=name, document=document, action="unchanged", item=item)
