"""Changes a decision's text. Its id, label, links and state stay."""

from collections.abc import Mapping

from mnema.sdk import (
    Actor,
    Fold,
    Item,
    MnemaError,
    Project,
    Transaction,
    content,
    lookup,
    optional,
    rels,
    wording,
)
from mnema.sdk.results import WriteResult, write_result
from mnema_features.decisions import drafts
from mnema_features.mending import proposals
from mnema_features.quarantine import causes

# The relation that amends each text, by what a person calls it.
RELS = {
    "title": rels.AMENDS["title"],
    "rule": rels.AMENDS["rule"],
    "rationale": rels.AMENDS["body"],
    "alternatives": rels.AMENDS["alternatives"],
}


def amend(
    project: Project,
    actor: Actor,
    name: str,
    given: Mapping[str, str | None],
    reason: str | None = None,
) -> WriteResult:
    """Give a decision new texts, by the names in `RELS`. None leaves one as it is.

    An empty rule or alternatives takes that text away.
    """
    wanted = {field: _checked(field, said) for field, said in given.items() if said is not None}
    if not wanted:
        raise MnemaError(f"nothing to amend; give a new {', '.join(RELS)} or several of them")
    reason = optional("reason", reason)
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, name, "decision")
        held = texts(project, item)
        changes = {field: new for field, new in wanted.items() if new != held[field]}
        is_proposal = bool(changes) and proposals.needs_proposal(project, actor, item)
        if is_proposal:
            proposals.propose(transaction, item, "amend", reason=reason, **changes)
        elif changes:
            add(transaction, item, changes, reason)
    if is_proposal:
        return proposals.proposed(project, item, "amend")
    if not changes:
        return write_result(project, item, f"Already so: {wording.named(item)}", created=False)
    item = project.item(item.id, item.scope) or item
    notes = causes.notes(project, item)
    if held["rule"] and "rule" not in changes:
        notes.append(f"Its rule still says {wording.quote(item.rule or '', 400)}; see --rule.")
    summary = f"Amended the {' and '.join(changes)} of {wording.named(item)}"
    return write_result(project, item, summary, notes)


def texts(project: Project, item: Item) -> dict[str, str]:
    """A decision's texts as they stand, by the names in `RELS`. A rule is one that was stated."""
    events = project.tree(item.scope).events
    stored = next(one for one in Fold(events.of(item.id), events).items if one.kind == "decision")
    held = stored.title, stored.rule, stored.body, stored.alternatives
    return {field: said or "" for field, said in zip(RELS, held, strict=True)}


def _checked(field: str, typed: str) -> str:
    """A text as it will be stored, or an empty one where that takes it away."""
    if field == "title":
        return drafts.checked_title(typed)
    if field == "rule":
        return drafts.checked_rule(typed) or ""
    return content(field, typed) if field == "rationale" else optional(field, typed) or ""


def add(
    transaction: Transaction, item: Item, changes: Mapping[str, str], reason: str | None
) -> None:
    """Add an amendment that needs no proposal, and settle the proposals that it fulfils."""
    for field, new in changes.items():
        transaction.link(item.scope, item.id, RELS[field] if new else rels.CLEARS, new or field)
    if reason:
        transaction.link(item.scope, item.id, rels.AMENDED_BECAUSE, reason)
    proposals.settle_done(
        transaction, item, "amend", {**texts(transaction.project, item), **changes}
    )
