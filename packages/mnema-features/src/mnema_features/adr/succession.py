"""Resolves which record replaces which."""

import os
from collections import defaultdict
from collections.abc import Sequence

from mnema.sdk import lookup, text
from mnema_features.adr import markup, naming, words
from mnema_features.adr.sources import Source


def resolve(sources: Sequence[Source], earlier: Sequence[Source]) -> None:
    """Fill in each source's `related`. `earlier` are imported decisions not read in this run."""
    documents = [(source, source.document) for source in sources if source.document]
    by_key: defaultdict[str, list[Source]] = defaultdict(list)
    for source in (*sources, *earlier):
        if source.document:
            own_id, title = source.document.own_id or "", words.bare(source.document.title)
            for key in {source.path, _stem(source.path), lookup.id_key(own_id), title} - {""}:
                by_key[key].append(source)
            by_key[f"#{source.document.number}"].append(source)
    successors: defaultdict[Source, set[Source]] = defaultdict(set)
    for source, document in documents:
        for relation, pointer in document.links:
            other = _find(by_key, source, pointer)
            if not other:
                shown = text.line(pointer, 80)
                source.notes.append(f'Its link to "{shown}" fits no single record that was read.')
            elif relation == "partly supersedes":
                other.related.setdefault("partly by", source)
            elif relation != "supersedes":
                first = source.related.setdefault(relation, other)
                if relation == "by" and first is not other:
                    source.notes.append(f"{other.shown} replaces it too; the first is recorded.")
            elif document.status in ("accepted", "superseded"):
                successors[other].add(source)
    for source, document in documents:
        if "partly by" not in source.related and len(successors[source]) == 1:
            (successor,) = successors[source]
            source.related.setdefault("by", successor)
            if document.status != "superseded":
                source.notes.append(f"It does not say so, but {successor.shown} replaces it.")
        if (other := source.related.get("partly by")) and "by" not in source.related:
            source.notes.append(f"{other.shown} replaces only a part of it, so it is not retired.")
    for source in [source for source, _ in documents if _is_in_cycle(source)]:
        del source.related["by"]
        source.notes.append("Its successors go round in a circle, so none is recorded.")


def _stem(path: str) -> str:
    name = os.path.basename(path.rstrip("/")).lower()
    return os.path.splitext(name)[0] if name.endswith(markup.READ) else name


def _keys(folder: str, pointer: str) -> list[str]:
    """What a pointer may be the key of, surest first."""
    if pointer.isdecimal() and len(pointer) < 9:
        return [f"ADR-{int(pointer)}", f"#{int(pointer)}"]
    if own_id := naming.OWN_ID.fullmatch(pointer):
        by_number = [f"ADR-{int(own_id[2])}"] if own_id[1].upper() == "RFC" else []
        return [lookup.id_key(pointer), _stem(pointer), *by_number]
    if "://" in pointer and _stem(pointer).isdecimal() and not pointer.endswith(markup.READ):
        # Such an address is a pull request's or a ticket's.
        return []
    return [os.path.normpath(os.path.join(folder, pointer)), _stem(pointer), words.bare(pointer)]


def _find(by_key: dict[str, list[Source]], source: Source, pointer: str) -> Source | None:
    """The one other record that a pointer names. Those in the same folder come first."""
    folder, pointer = os.path.dirname(source.path), pointer.replace("\\", "/")
    by_rank = [
        [other for other in by_key.get(key, ()) if other is not source]
        for key in _keys(folder, pointer)
    ]
    # A path is exact, wherever it leads.
    near = [] if "/" in pointer else by_rank
    neighbours = ([one for one in found if os.path.dirname(one.path) == folder] for found in near)
    matches = next(filter(None, (*neighbours, *by_rank)), [])
    return matches[0] if len(matches) == 1 else None


def _is_in_cycle(source: Source) -> bool:
    seen, successor = set(), source.related.get("by")
    while successor and successor not in seen:
        seen.add(successor)
        successor = successor.related.get("by")
    return source in seen
