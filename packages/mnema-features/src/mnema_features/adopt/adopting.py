"""Proposes what was read, all in one transaction."""

from collections.abc import Sequence

from mnema.sdk import Actor, Item, MnemaError, Project, Transaction, rels
from mnema_features.adopt import report
from mnema_features.adopt.guards import Guard, Inferred
from mnema_features.adopt.reading import Reading, read
from mnema_features.adr import importing
from mnema_features.adr.sources import Source
from mnema_features.checks import declaring
from mnema_features.decisions import drafts
from mnema_features.history import amendments
from mnema_features.links.stored import stored_links


def adopt(
    project: Project, actor: Actor, scope: str, codeowners: bool = False, dry_run: bool = False
) -> report.Adopted:
    """Propose the repository's own rules. A dry run also works where there is no record yet."""
    if scope == "global":
        raise MnemaError("a repository's rules are its own; use the public or private scope")
    if not dry_run:
        project.expect(scope)
    found = read(project, codeowners)
    if dry_run and not project.exists:
        importing.mark_copies([*found.adrs, *found.rules])
        inferred = [report.Outcome(one, "new") for one in found.inferred()]
    elif dry_run:
        # A transaction that is never entered screens its drafts as usual, and writes nothing.
        inferred = _draft(Transaction(project.require_verified(), actor), scope, found)
    else:
        with Transaction(project, actor) as transaction:
            inferred = _draft(transaction, scope, found)
    return report.describe(project, found, inferred, codeowners, dry_run)


def _draft(transaction: Transaction, scope: str, found: Reading) -> list[report.Outcome]:
    importing.draft(transaction, scope, [*found.adrs, *found.rules], None, endings=True)
    for source, guards in found.guards.items():
        if guards and source.item and _may_gain_guards(transaction.project, source):
            try:
                with transaction.savepoint():
                    _add_guards(transaction, source.item, guards)
            except MnemaError as error:
                source.notes.append(f"It has no guard: {error}.")
                guards.clear()
            else:
                source.action = "new" if source.action == "new" else "updated"
    inferred = found.inferred()
    known = _by_title(transaction.project, scope) if inferred else {}
    return [_record(transaction, scope, one, known.get(one.title)) for one in inferred]


def _may_gain_guards(project: Project, source: Source) -> bool:
    """Whether a rule is new, or was imported with no guard and still waits for a person."""
    item = source.item
    if not item or source.action != "unchanged" or item.state != "proposed":
        return source.action == "new"
    events = project.tree(item.scope).events.find(subject=item.id)
    return not any(rels.is_guard(event.payload.get("rel", "")) for event in events)


def _record(
    transaction: Transaction, scope: str, inferred: Inferred, known: Item | None
) -> report.Outcome:
    if known:
        return report.Outcome(inferred, "unchanged", known)
    try:
        with transaction.savepoint():
            title, rationale, _ = drafts.checked_text(inferred.title, inferred.rationale)
            item = drafts.draft(transaction, scope, title, rationale, None)
            _add_guards(transaction, item, inferred.guards)
    except MnemaError as error:
        return report.Outcome(inferred._replace(notes=[f"Not proposed: {error}."]), "failed")
    return report.Outcome(inferred, "new", item)


def _add_guards(transaction: Transaction, item: Item, guards: Sequence[Guard]) -> None:
    for rel, terms in guards:
        if rel == rels.CHECK:
            declaring.add(transaction, item, terms)
        else:
            for name, target in stored_links(transaction.project, rel, terms):
                transaction.link(item.scope, item.id, name, target)


def _by_title(project: Project, scope: str) -> dict[str, Item]:
    """The tree's decisions in any state, by every title that each has had."""
    return {
        version.title: item
        for item in project.tree(scope).items(kind="decision", raw=True)
        for version in (item, *amendments.earlier_versions(project, item))
    }
