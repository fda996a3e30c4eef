"""Imports decision records, all in one act."""

import os
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from mnema.sdk import (
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    content,
    moves,
    new_id,
    queries,
    rels,
    text_checks,
)
from mnema_features.adr import bullets, matching, sources, succession
from mnema_features.adr.document import CLAIMS_DATE, Document
from mnema_features.adr.sources import Source
from mnema_features.decisions import decisions
from mnema_features.recall.cues import validity

MOVES = {"accepted": "accept", "rejected": "reject", "deprecated": "reject"}
STATES = {status: moves.MOVES["decision"][move].to for status, move in MOVES.items()}
STATES["superseded"] = "superseded"


class File(NamedTuple):
    """`title` to `amended_by` are what the files claim; the rest is what the record made of it.

    `action` is new, unchanged, updated, changed, duplicate, skipped or failed.
    """

    path: str
    adr: bool
    title: str | None
    status: str | None
    date: str | None
    superseded_by: str | None
    partly_superseded_by: str | None
    amended_by: str | None
    action: str
    id: str | None
    label: str | None
    state: str | None
    notes: list[str]


class Imported(NamedTuple):
    files: list[File]
    dry_run: bool


def run(
    project: Project,
    actor: Actor,
    paths: Sequence[str],
    *,
    accept: str | None = None,
    dry_run: bool = False,
    scope: str = "public",
    cwd: str = ".",
) -> Imported:
    """Record each document as proposed. With `accept`, a note, apply each one's own status."""
    if accept is not None:
        actor.must_be_person(
            "Applying imported statuses", "mnema decision import PATH --accept WHY"
        )
        accept = content("note", accept)
        if scope == "public":
            text_checks.screen_public(accept)
    found = sources.read(project, paths, os.path.abspath(cwd))
    if dry_run and scope not in project.paths:
        succession.resolve(found, [])
    elif dry_run:
        # An act that is never entered screens its drafts as any other does, and writes nothing.
        _draft(Transaction(project.require_verified(), actor), scope, found, accept)
    else:
        project.expect(scope)
        with Transaction(project, actor) as transaction:
            _draft(transaction, scope, found, accept)
    return Imported([_report(source, dry_run) for source in found], dry_run)


def _draft(transaction: Transaction, scope: str, found: list[Source], accept: str | None) -> None:
    earlier = matching.match(transaction.project, scope, found)
    succession.resolve(found, earlier)
    copies = _copies(found)
    new = [(each, each.document) for each in found if each.document and each.action == "new"]
    for (source, document), number in zip(new, _numbers(transaction, scope, new), strict=True):
        try:
            with transaction.savepoint():
                source.item = _record(transaction, scope, source.name, document, f"ADR-{number}")
        except MnemaError as error:
            source.fail(error)
        else:
            if bullets.rule(document.rationale):
                source.notes += _dropped_rules(source, earlier)
    for source in found:
        if (successor := source.related.get("by")) and successor in copies:
            source.related["by"] = copies[successor]
        if source.action == "changed" and source.item:
            source.notes.append(
                f"It differs from {source.item.label}, which stands. To replace that, record the "
                f"new text and run: mnema decision supersede {source.item.label} NEW --reason WHY"
            )
        elif accept and source.action in ("new", "unchanged"):
            _apply(transaction, source, accept)
    for copy, original in copies.items():
        copy.item = original.item


def _copies(found: list[Source]) -> dict[Source, Source]:
    first: dict[Hashable, Source] = {}
    copies = {}
    for source in sorted(found, key=lambda each: not each.item):
        if document := source.document:
            key = matching.said(document), document.status, document.date, document.origin
            if (original := first.setdefault(key, source)) is not source and not source.item:
                source.action, copies[source] = "duplicate", original
                source.notes.append(f"It says the same as {original.shown}.")
    return copies


def _numbers(transaction: Transaction, scope: str, new: list[tuple[Source, Document]]) -> list[int]:
    """Each document's own number where that is free and unique, and else the next."""
    rows = queries.decision_numbers(transaction.project.tree(scope))
    taken = set(rows)
    wanted = Counter(document.number for _, document in new)
    own = {number for number, times in wanted.items() if number and times == 1} - taken
    start = max(len(rows), *taken, *own, 0) + 1
    spare = iter(range(start, start + len(new)))
    return [d.number if d.number and d.number in own else next(spare) for _, d in new]


def _record(transaction: Transaction, scope: str, name: str, document: Document, adr: str) -> Item:
    id, (title, rationale, alternatives) = new_id(), document[:3]
    payload = {"title": title, "rationale": rationale, "adr": adr, "alternatives": alternatives}
    transaction.add(scope, "decision.recorded", id, payload)
    transaction.add(scope, "decision.transitioned", id, moves.birth("decision"))
    transaction.link(scope, id, rels.IMPORTED, name)
    if document.date:
        transaction.link(scope, id, CLAIMS_DATE, document.date)
    for rel, at in validity(*document.valid):
        transaction.link(scope, id, rel, at)
    return Item(id, "decision", "proposed", False, title, rationale, "", "", adr=adr, scope=scope)


def _dropped_rules(source: Source, earlier: list[Source]) -> list[str]:
    gone = [
        each.item.label
        for each in earlier
        if each.item and each.name == source.name and each.item.state in ("proposed", "accepted")
    ]
    said = f"The file no longer has {', '.join(gone)}; if this rule replaces one, supersede it."
    return [said] if gone else []


def _apply(transaction: Transaction, source: Source, note: str) -> None:
    item, document, successor = source.item, source.document, source.related.get("by")
    if not (item and document):
        return
    by = successor.item if successor else None
    if by and by.id != item.id and item.state in ("proposed", "accepted"):
        if item.state == "accepted" and any(
            e.rel in transaction.project.registry.rule_rels()
            for e in transaction.project.links(item.id)
        ):
            source.notes.append(
                "It has addresses, so it stays in force. To hand them over: mnema decision "
                f"supersede {item.label} {by.label} --carry --reason WHY"
            )
            return
        source.item = decisions.step(transaction, item, "supersede", note, by=by.id)
    elif item.state == "proposed" and document.status in MOVES:
        if document.status == "deprecated":
            note = f"{note} (The document says it is deprecated.)"
            source.notes.append("It is deprecated, which is recorded as rejected.")
        source.item = decisions.step(transaction, item, MOVES[document.status], note)
    elif item.state == "proposed" and document.status == "superseded":
        source.notes.append("Its successor is not recorded, so it stays proposed.")
    elif STATES.get(document.status or "", item.state) != item.state:
        source.notes.append(f"It says {document.status}, but {item.label} stays {item.state}.")
    if source.item is not item and source.action == "unchanged":
        source.action = "updated"


def _report(source: Source, dry_run: bool) -> File:
    document, item = source.document, source.item
    by, partly, amended = (
        other.shown if (other := source.related.get(relation)) else None
        for relation in ("by", "partly by", "amended by")
    )
    unborn = dry_run and item and not item.at
    return File(
        source.shown,
        document is not None,
        document.title if document else None,
        document.status if document else None,
        document.date if document else None,
        by,
        partly,
        amended,
        source.action,
        item.id if item and not unborn else None,
        item.label if item else None,
        item.state if item else None,
        source.notes,
    )
