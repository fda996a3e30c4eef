"""Imports decision records, all in one transaction."""

import os
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager

from mnema.sdk import Actor, MnemaError, Project, Transaction, content, rels, text_checks
from mnema_features.adr import (
    matching,
    moving,
    recording,
    report,
    sources,
    succession,
    syncing,
    watching,
)
from mnema_features.adr.sources import Source
from mnema_features.adr.watching import Survey
from mnema_features.decisions.permissions import guard_links


def import_adrs(
    project: Project,
    actor: Actor,
    paths: Sequence[str],
    accept: str | None,
    dry_run: bool,
    scope: str,
) -> report.Imported:
    """Record each document as proposed. With `accept`, a note, apply each one's own status."""
    accept = _checked(accept, scope)
    found = sources.read(project, paths, os.getcwd())
    if dry_run and scope not in project.paths:
        succession.resolve(found, [])
    else:
        with _transaction(project, actor, scope, dry_run) as transaction:
            draft(transaction, scope, found, accept)
    return report.Imported([report.describe(project, source) for source in found], dry_run)


def sync(
    project: Project,
    actor: Actor,
    paths: Sequence[str],
    accept: str | None,
    dry_run: bool,
    scope: str | None,
) -> report.Imported:
    """Import, and also amend what has changed. With no `paths`, take every imported source.

    With no `scope` either, take those of the public and the private tree.
    """
    if scope == "global" and not paths:
        raise MnemaError("the global tree does not know where its files are; name them")
    project = project if scope == "global" else project.require()
    trees = [
        tree.scope for tree in project.trees("public", "private") if tree.has_links(rels.IMPORTED)
    ]
    reported: list[Source] = []
    for own in [scope or project.main_scope] if scope or paths else trees:
        note = _checked(accept, own)
        found = sources.read(project, paths, os.getcwd()) if paths else []
        with _transaction(project, actor, own, dry_run) as transaction:
            if paths:
                survey = watching.of_paths(project, own, found, paths)
            else:
                survey = watching.everything(project, own, watching.on_disk(project))
            _sync(transaction, own, survey, note, dry_run)
        reported += survey.found + survey.removed
    return report.Imported([report.describe(project, source) for source in reported], dry_run)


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
    survey = watching.of_paths(transaction.project, scope, found, ())
    with _recording(transaction, scope, survey) as in_order:
        for source in in_order:
            if source.action == "changed" and source.item:
                source.notes.append(
                    f"It differs from {source.item.label}, which stands. To amend that, run "
                    "`mnema decision import --sync`. To replace it, record the new text and run: "
                    f"mnema decision supersede {source.item.label} NEW --reason WHY"
                )
            elif accept and source.action in ("new", "unchanged"):
                moving.apply_status(transaction, source, accept)
                if source.action == "updated":
                    syncing.follow_status(transaction, source)
            elif endings and source.action == "new":
                moving.apply_ending(transaction, source)


def mark_copies(found: list[Source]) -> dict[Source, Source]:
    """Mark the sources that repeat another, and map each to its original."""
    first: dict[Hashable, Source] = {}
    copies = {}
    for source in sorted(found, key=lambda source: not source.item):
        if document := source.document:
            claims = document.status, document.date, document.origin
            key = matching.text_key(document), document.wording, claims, frozenset(document.governs)
            if (original := first.setdefault(key, source)) is not source and not source.item:
                source.action, copies[source] = "duplicate", original
                source.notes.append(f"It says the same as {original.shown}.")
    return copies


def _sync(
    transaction: Transaction, scope: str, survey: Survey, accept: str | None, dry_run: bool
) -> None:
    project = transaction.project
    for source in survey.found:
        syncing.follow(transaction, source, dry_run)
    with _recording(transaction, scope, survey) as in_order:
        for source in in_order:
            item = source.item if source.action != "failed" else None
            if accept and item and item.state == "proposed" and guard_links(project, item):
                source.notes.append("It has guards, so it stays proposed for `mnema review`.")
            elif accept and item:
                moving.apply_status(transaction, source, accept)
            syncing.follow_status(transaction, source)
    for source in survey.removed:
        syncing.note_removal(project, source)


@contextmanager
def _recording(transaction: Transaction, scope: str, survey: Survey) -> Iterator[list[Source]]:
    """Record what is new, and give the sources in the order in which their statuses apply."""
    found = survey.found
    succession.resolve(found, survey.earlier)
    copies = mark_copies(found)
    recording.record(transaction, scope, found)
    for source in found:
        if (successor := source.related.get("by")) and successor in copies:
            source.related["by"] = copies[successor]
        if source.action == "new" and source.has_rules:
            _note_dropped_rules(source, survey.removed)
    # What is in force goes last, once it is known whether its successor stays proposed.
    yield sorted(found, key=lambda source: bool(source.item and source.item.in_force))
    for copy, original in copies.items():
        copy.item = original.item


@contextmanager
def _transaction(
    project: Project, actor: Actor, scope: str, dry_run: bool
) -> Iterator[Transaction]:
    if dry_run:
        # A transaction that is never entered screens its drafts as usual, and writes nothing.
        yield Transaction(project.require_verified(), actor)
        return
    project.expect(scope)
    with Transaction(project, actor) as transaction:
        yield transaction


def _checked(accept: str | None, scope: str) -> str | None:
    if accept is not None:
        accept = content("note", accept)
        if scope == "public":
            text_checks.screen_public(accept)
    return accept


def _note_dropped_rules(source: Source, removed: list[Source]) -> None:
    if gone := ", ".join(old.item.label for old in removed if old.item and old.name == source.name):
        source.notes.append(
            f"The file no longer has {gone}; if this rule replaces one, supersede it."
        )
