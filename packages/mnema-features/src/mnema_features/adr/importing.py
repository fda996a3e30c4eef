"""Imports decision records, all in one transaction."""

import os
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import count

from mnema.sdk import (
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    content,
    queries,
    rels,
    text_checks,
)
from mnema_features.adr import (
    CLAIMS_DATE,
    addressing,
    matching,
    moving,
    report,
    rule_words,
    sources,
    succession,
)
from mnema_features.adr.document import Document
from mnema_features.adr.sources import Source
from mnema_features.decisions import LIVE_STATES, drafts
from mnema_features.recall.cues import validity


def import_adrs(
    project: Project,
    actor: Actor,
    paths: Sequence[str],
    accept: str | None,
    dry_run: bool,
    scope: str,
) -> report.Imported:
    """Record each document as proposed. With `accept`, a note, apply each one's own status."""
    if accept is not None:
        accept = content("note", accept)
        if scope == "public":
            text_checks.screen_public(accept)
    found = sources.read(project, paths, os.getcwd())
    if dry_run and scope not in project.paths:
        succession.resolve(found, [])
    elif dry_run:
        # A transaction that is never entered screens its drafts as usual, and writes nothing.
        draft(Transaction(project.require_verified(), actor), scope, found, accept)
    else:
        project.expect(scope)
        with Transaction(project, actor) as transaction:
            draft(transaction, scope, found, accept)
    return report.Imported([report.describe(project, source) for source in found], dry_run)


def draft(
    transaction: Transaction,
    scope: str,
    found: list[Source],
    accept: str | None,
    endings: bool = False,
) -> None:
    """Add the whole import to a transaction, and note on each source what became of it.

    With `endings` and no `accept`, a new decision that the documents say is over is ended.
    """
    addressing.normalise(transaction.project, scope, found)
    earlier = matching.match(transaction.project, scope, found)
    succession.resolve(found, earlier)
    copies = mark_copies(found)
    new = {
        source: source.document for source in found if source.document and source.action == "new"
    }
    numbers = _numbers(transaction, scope, [document.number for document in new.values()])
    for (source, document), number in zip(new.items(), numbers, strict=True):
        try:
            with transaction.savepoint():
                source.item = _record(transaction, scope, source.name, document, number)
        except MnemaError as error:
            source.fail(error)
        else:
            if rule_words(document.rationale):
                _note_dropped_rules(source, earlier)
    for source in found:
        if (successor := source.related.get("by")) and successor in copies:
            source.related["by"] = copies[successor]
    # What is in force goes last, once it is known whether its successor stays proposed.
    for source in sorted(found, key=lambda source: bool(source.item and source.item.in_force)):
        if source.action == "changed" and source.item:
            source.notes.append(
                f"It differs from {source.item.label}, which stands. To mend that, see `mnema "
                "decision amend`. To replace it, record the new text and run: "
                f"mnema decision supersede {source.item.label} NEW --reason WHY"
            )
        elif accept and source.action in ("new", "unchanged"):
            moving.apply_status(transaction, source, accept)
        elif endings and source.action == "new":
            moving.apply_ending(transaction, source)
    for copy, original in copies.items():
        copy.item = original.item


def mark_copies(found: list[Source]) -> dict[Source, Source]:
    """Mark the sources that repeat another, and map each to its original."""
    first: dict[Hashable, Source] = {}
    copies = {}
    for source in sorted(found, key=lambda source: not source.item):
        if document := source.document:
            claims = document.status, document.date, document.origin
            key = matching.text_key(document), document.wording, claims
            if (original := first.setdefault(key, source)) is not source and not source.item:
                source.action, copies[source] = "duplicate", original
                source.notes.append(f"It says the same as {original.shown}.")
    return copies


def _numbers(transaction: Transaction, scope: str, wanted: list[int | None]) -> list[int]:
    """Each document's own number where that is free and unique, and else the next."""
    taken = queries.decision_numbers(transaction.project.tree(scope))
    unique = {number for number, times in Counter(wanted).items() if number and times == 1}
    own = unique.difference(taken)
    spare = count(max(len(taken), *taken, *own, 0) + 1)
    return [number if number and number in own else next(spare) for number in wanted]


def _record(
    transaction: Transaction, scope: str, name: str, document: Document, number: int
) -> Item:
    title, rationale = document.title, document.rationale
    rule = drafts.checked_rule(document.rule)
    item = drafts.draft(transaction, scope, title, rationale, document.alternatives, number, rule)
    transaction.link(scope, item.id, rels.IMPORTED, name)
    for address in document.governs:
        transaction.link(scope, item.id, rels.GOVERNS, address)
    if document.date:
        transaction.link(scope, item.id, CLAIMS_DATE, document.date)
    for rel, date in validity(*document.valid):
        transaction.link(scope, item.id, rel, date)
    return item


def _note_dropped_rules(source: Source, earlier: list[Source]) -> None:
    dropped = [old.item for old in earlier if old.item and old.name == source.name]
    if gone := ", ".join(item.label for item in dropped if item.state in LIVE_STATES):
        source.notes.append(
            f"The file no longer has {gone}; if this rule replaces one, supersede it."
        )
