"""Brings a decision up to date with its file. It never sets or lifts a guard."""

from mnema.sdk import (
    ENDED,
    Item,
    MnemaError,
    Project,
    Transaction,
    lint,
    lookup,
    rels,
    text,
    text_checks,
)
from mnema_features.adr import differences, moving, recording, stamps
from mnema_features.adr.document import Document
from mnema_features.adr.sources import Source
from mnema_features.decisions import CLAIMS_STATUS, drafts
from mnema_features.decisions.permissions import guard_links
from mnema_features.links import permissions
from mnema_features.mending import amending, proposals


def follow(transaction: Transaction, source: Source, dry_run: bool) -> None:
    """Record what has changed in a source's file, and note on the source what became of it."""
    if not (source.item and source.document and source.action in ("changed", "unchanged")):
        return
    try:
        with transaction.savepoint():
            _follow(transaction, source, source.item, source.document, dry_run)
    except MnemaError as error:
        source.fail(error)


def follow_status(transaction: Transaction, source: Source) -> None:
    """Keep the status that a file now states. Call it once the decision has made its moves."""
    project, item, document = transaction.project, source.item, source.document
    if not (item and document and source.is_its_file and source.action != "failed"):
        return
    if differences.has_new_status(project, item, document):
        if item.in_force and document.status in moving.ENDINGS:
            # The old claim stays, so that `doctor` goes on saying this until it is settled.
            source.notes.append(
                f"It is {document.status} now. To end it: {retirement(project, item)}"
            )
            if source.action not in ("amended", "proposed"):
                source.action = "changed"
            return
        if item.state in ENDED:
            restore = f"mnema decision restore {lookup.unique_name(project, item)} --reason WHY"
            source.notes.append(f"Its file no longer ends it. To bring it back: {restore}")
    if proposals.needs_proposal(project, transaction.actor, item):
        return
    if recording.relink(transaction, item, CLAIMS_STATUS, document.status):
        source.action = "updated" if source.action == "unchanged" else source.action


def note_removal(project: Project, source: Source) -> None:
    """Report a decision whose file or rule is gone. Only a person can tell whether it is over."""
    if source.item:
        source.action = "removed"
        source.notes.append(f"No file says this now. To end it: {retirement(project, source.item)}")


def retirement(project: Project, item: Item) -> str:
    return f"mnema decision retire {lookup.unique_name(project, item)} --reason WHY"


def readdressing(project: Project, item: Item, scope: differences.Scope) -> list[str]:
    """The commands with which a person changes a decision's addresses."""
    added = [permissions.command("link", item, one, rels.GOVERNS, project) for one in scope.added]
    return added + [
        permissions.retraction(project, item, one, rels.GOVERNS) for one in scope.removed
    ]


def _follow(
    transaction: Transaction, source: Source, item: Item, document: Document, dry_run: bool
) -> None:
    project, is_live = transaction.project, item.state not in ENDED
    stamp = stamps.stored(project.tree(item.scope), item.id)
    scope = differences.Scope([], [])
    if source.is_its_file and is_live:
        scope = differences.scope(project, source, item, stamp)
    changes = dict(source.changes) if is_live else {}
    drafts.checked_rule(changes.get("rule"))
    source.action = "unchanged"
    if proposals.needs_proposal(project, transaction.actor, item):
        if any(scope) or source.has_moved:
            source.action = "changed"
            source.notes.append("Its scope or its file's place follows once a person runs this.")
        if changes:
            _propose(transaction, source, item, changes, dry_run)
        return
    if source.is_its_file:
        is_updated = _relink(transaction, source, item, document)
        if is_live:
            is_updated |= _restamp(transaction, source, item, document, stamp, scope)
        if is_updated and source.action == "unchanged":
            source.action = "updated"
    if changes:
        _amend(transaction, source, item, changes)


def _propose(
    transaction: Transaction, source: Source, item: Item, changes: dict[str, str], dry_run: bool
) -> None:
    if not dry_run:
        proposals.propose(transaction, item, "amend", reason=f"{source.name} changed", **changes)
    elif item.scope == "public":
        text_checks.screen_public(changes)
    source.action = "proposed"
    source.notes.append("Its text stands until a person agrees in `mnema review`.")


def _amend(transaction: Transaction, source: Source, item: Item, changes: dict[str, str]) -> None:
    project = transaction.project
    amending.add(transaction, item, changes, f"{source.name} changed")
    # Whoever lifted its quarantine read the old text.
    if any(map(lint.injection_reason, changes.values())):
        for link in project.tree(item.scope).links(subject=item.id, rel=rels.REVIEWED):
            recording.retract(transaction, link)
    kept = " Its guards stay as they are, so check them." if guard_links(project, item) else ""
    source.action = "amended"
    source.notes.append(f"Amended its {' and '.join(changes)}.{kept}")


def _relink(transaction: Transaction, source: Source, item: Item, document: Document) -> bool:
    """Follow the file's place, date and own id. False if all are as they were."""
    claims = recording.claims(item, document) | {rels.IMPORTED: source.name}
    del claims[CLAIMS_STATUS]
    if source.has_moved:
        source.notes.append(f"It has moved from {text.line(source.recorded_as or '')}.")
    relinked = [recording.relink(transaction, item, rel, said) for rel, said in claims.items()]
    return any(relinked)


def _restamp(
    transaction: Transaction,
    source: Source,
    item: Item,
    document: Document,
    old: stamps.Stamp | None,
    scope: differences.Scope,
) -> bool:
    """Follow the file's scope, and keep what the file now says. False if that is nothing new."""
    project, old = transaction.project, old or stamps.Stamp("", [], turn=0)
    new = stamps.of(source, document)._replace(turn=old.turn + 1)
    is_settled = not (item.in_force and document.status in moving.ENDINGS)
    if any(scope) and guard_links(project, item):
        commands = "; ".join(readdressing(project, item, scope))
        source.notes.append(f"It has guards, so its scope is not changed here. Run: {commands}")
        source.action, is_settled = "changed", False
        new = new._replace(globs=old.globs, governs=old.governs)
    else:
        _readdress(transaction, source, item, scope)
        kept = (address for address in old.governs if address not in scope.removed)
        new = new._replace(governs=[*dict.fromkeys([*kept, *new.governs])])
    if not (is_settled or source.is_outside):
        new = new._replace(file=stamps.UNSETTLED)
    # A rule is not stamped again for a change elsewhere in its file.
    has_other_file = new.file != old.file and not source.has_rules
    if is_new := has_other_file or (new.texts, [*new.globs]) != (old.texts, [*old.globs]):
        stamps.add(transaction, item, new)
    return is_new


def _readdress(
    transaction: Transaction, source: Source, item: Item, scope: differences.Scope
) -> None:
    for link in transaction.project.links(item.id):
        if link.rel == rels.GOVERNS and link.target in scope.removed:
            recording.retract(transaction, link)
    for address in scope.added:
        transaction.link(item.scope, item.id, rels.GOVERNS, address)
    for verb, addresses in (("now", scope.added), ("no longer", scope.removed)):
        if addresses:
            source.notes.append(f"It {verb} governs {text.line(', '.join(addresses), 200)}.")
