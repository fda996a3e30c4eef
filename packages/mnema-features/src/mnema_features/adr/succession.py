"""Resolves which record replaces which."""

import os
from collections import defaultdict
from collections.abc import Sequence

from mnema import text
from mnema_features.adr import words
from mnema_features.adr.sources import Source


def resolve(sources: Sequence[Source], earlier: Sequence[Source]) -> None:
    """Fill in `related`. `earlier` are imported decisions that this run did not read."""
    documents = [(source, source.document) for source in sources if source.document]
    known: defaultdict[str, list[Source]] = defaultdict(list)
    for each in (*sources, *earlier):
        if each.document:
            keys = each.path, _stem(each.path), str(each.document.number)
            for key in {*keys, words.bare(each.document.title)}:
                known[key].append(each)
    claims: defaultdict[Source, set[Source]] = defaultdict(set)
    for source, document in documents:
        for relation, pointer in document.links:
            other = _find(known, source, pointer)
            if not other:
                said = text.line(pointer, 80)
                source.notes.append(f'Its link to "{said}" fits no single record that was read.')
            elif relation == "partly supersedes":
                other.related.setdefault("partly by", source)
            elif relation != "supersedes":
                if source.related.setdefault(relation, other) is not other and relation == "by":
                    source.notes.append(f"{other.shown} replaces it too; the first is recorded.")
            elif document.status in ("accepted", "superseded"):
                claims[other].add(source)
    for source, document in documents:
        if "partly by" not in source.related and len(claims[source]) == 1:
            (successor,) = claims[source]
            if source.related.setdefault("by", successor) and document.status != "superseded":
                source.notes.append(f"It does not say so, but {successor.shown} replaces it.")
    for source, _ in documents:
        if (other := source.related.get("partly by")) and "by" not in source.related:
            source.notes.append(f"{other.shown} replaces only a part of it, so it is not retired.")
    for source in [source for source, _ in documents if _circular(source)]:
        del source.related["by"]
        source.notes.append("Its successors go round in a circle, so none is recorded.")


def _stem(path: str) -> str:
    return os.path.basename(path.rstrip("/")).lower().removesuffix(".md")


def _find(known: dict[str, list[Source]], source: Source, pointer: str) -> Source | None:
    folder, pointer = os.path.dirname(source.path), pointer.replace("\\", "/")
    number = pointer.isdecimal() and len(pointer) < 9
    path = os.path.normpath(os.path.join(folder, pointer))
    for key in [str(int(pointer))] if number else [path, _stem(pointer), words.bare(pointer)]:
        fits = [each for each in known.get(key, ()) if each is not source]
        if fits := [each for each in fits if os.path.dirname(each.path) == folder] or fits:
            return fits[0] if len(fits) == 1 else None
    return None


def _circular(source: Source) -> bool:
    seen, at = set(), source.related.get("by")
    while at and at not in seen:
        seen.add(at)
        at = at.related.get("by")
    return source in seen
