"""Records the documents that are new, each with its number and what its file claims."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from mnema.sdk import Item, Link, MnemaError, Transaction, lookup, queries, rels
from mnema_features.adr import CLAIMS_DATE, stamps
from mnema_features.adr.document import Document
from mnema_features.adr.sources import Source
from mnema_features.decisions import CLAIMS_STATUS, drafts
from mnema_features.recall.cues import validity


def record(transaction: Transaction, scope: str, found: Sequence[Source]) -> None:
    """Add a proposed decision for each new source. One that fails leaves the others."""
    new = {one: one.document for one in found if one.document and one.action == "new"}
    numbers = _numbers(transaction, scope, list(new.values()))
    for (source, document), number in zip(new.items(), numbers, strict=True):
        try:
            with transaction.savepoint():
                source.item = _record(transaction, scope, source, document, number)
        except MnemaError as error:
            source.fail(error)
    _note_own_ids(transaction, scope, list(new))


def claims(item: Item, document: Document) -> dict[str, str | None]:
    """What a document says of itself, by the relation that keeps it."""
    is_label = lookup.id_key(document.own_id or "") == item.adr
    own_id = None if is_label else document.own_id
    return {CLAIMS_DATE: document.date, CLAIMS_STATUS: document.status, rels.KNOWN_AS: own_id}


def relink(transaction: Transaction, item: Item, rel: str, target: str | None) -> bool:
    """Leave a decision with this link of a relation, or with none. False if it is so already."""
    held = transaction.project.tree(item.scope).links(subject=item.id, rel=rel)
    if (held[-1].target if held else None) == target:
        return False
    for link in held:
        retract(transaction, link)
    if target:
        transaction.link(item.scope, item.id, rel, target)
    return True


def retract(transaction: Transaction, link: Link) -> None:
    """Take back a link that a file no longer states. Only a person can do so for everyone."""
    unlink = transaction.unlink if transaction.which else transaction.unlink_for_all
    unlink(link, "Its file changed")


def _numbers(transaction: Transaction, scope: str, documents: list[Document]) -> list[int]:
    """Each document's own number where that is free and unique, and else the next.

    "ADR-2" has a better claim to its number than "SEC-002".
    """
    taken = queries.decision_numbers(transaction.project.tree(scope))
    plain = {one.number for one in documents if not _has_prefix(one)}
    wanted = [None if _has_prefix(one) and one.number in plain else one.number for one in documents]
    unique = {number for number, times in Counter(wanted).items() if number and times == 1}
    own = unique.difference(taken)
    spare = count(max(len(taken), *taken, *own, 0) + 1)
    return [number if number and number in own else next(spare) for number in wanted]


def _has_prefix(document: Document) -> bool:
    return bool(document.own_id and not lookup.LABEL.fullmatch(document.own_id))


def _record(
    transaction: Transaction, scope: str, source: Source, document: Document, number: int
) -> Item:
    title, rationale = document.title, document.rationale
    rule = drafts.checked_rule(document.rule)
    item = drafts.draft(transaction, scope, title, rationale, document.alternatives, number, rule)
    transaction.link(scope, item.id, rels.IMPORTED, source.name)
    for address in document.governs:
        transaction.link(scope, item.id, rels.GOVERNS, address)
    for rel, target in (*claims(item, document).items(), *validity(*document.valid)):
        if target:
            transaction.link(scope, item.id, rel, target)
    stamps.add(transaction, item, stamps.of(source, document))
    return item


def _note_own_ids(transaction: Transaction, scope: str, new: list[Source]) -> None:
    """Say of each new decision that does not have its document's number what names it."""
    tree = transaction.project.tree(scope)
    named = [
        (source, source.item, source.document.own_id or "")
        for source in new
        if source.item and source.document and claims(source.item, source.document)[rels.KNOWN_AS]
    ]
    others = [link.target for link in tree.links(rel=rels.KNOWN_AS)]
    others += [source.item.adr or "" for source in new if source.item]
    others += [f"ADR-{number}" for number in queries.decision_numbers(tree)] if named else []
    uses = Counter(map(lookup.id_key, [*others, *(own_id for *_, own_id in named)]))
    for source, item, own_id in named:
        if uses[lookup.id_key(own_id)] > 1:
            source.notes.append(f"Another decision is {own_id} too, so call this one {item.label}.")
        else:
            source.notes.append(f"It is recorded as {item.label}, and {own_id} names it too.")
