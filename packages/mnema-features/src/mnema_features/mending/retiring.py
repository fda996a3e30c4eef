"""Ends a decision with no successor, and brings an ended one back."""

from mnema.sdk import (
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    content,
    lookup,
    moves,
    wording,
)
from mnema.sdk.results import WriteResult, write_result
from mnema_features.decisions import LIVE_STATES, decisions, drafts
from mnema_features.links.links import rule_links
from mnema_features.links.stored import in_words
from mnema_features.mending import proposals

OLDER_RELEASE = "mnema 0.1.0 still takes it as ended, so its rules bind only those who upgrade."


def retire(project: Project, actor: Actor, name: str, reason: str | None) -> WriteResult:
    """End a decision and its rules."""
    reason = content("reason", reason)
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, name, "decision")
        if item.state not in LIVE_STATES:
            raise MnemaError(f"cannot retire {wording.named(item)}: it is {item.state} already")
        if is_proposal := proposals.needs_proposal(project, actor, item):
            proposals.propose(transaction, item, "retire", reason=reason)
        else:
            add_retirement(transaction, item, reason)
            proposals.settle_done(transaction, item, "retire")
    if is_proposal:
        return proposals.proposed(project, item, "retire")
    ended = in_words(project, rule_links(project, item)) if item.in_force else []
    notes = [f"{item.label} no longer {effect}." for effect in ended]
    undo = f"mnema decision restore {lookup.unique_name(project, item)} --reason WHY"
    notes.append(f"To undo: {undo}")
    return write_result(project, item, f"Retired {wording.named(item)}", notes)


def restore(project: Project, actor: Actor, name: str, reason: str | None) -> WriteResult:
    """Undo a retirement, supersession or rejection. One that was never accepted is proposed again.

    From an agent this is always a proposal, since it may put a guard in force.
    """
    reason = content("reason", reason)
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, name, "decision")
        if not is_ended(project, item):
            raise MnemaError(f"cannot restore {wording.named(item)}: it is {item.state}, not ended")
        if actor.which:
            proposals.propose(transaction, item, "restore", reason=reason)
        else:
            action = "restore" if item.accepted_by else "reopen"
            back = drafts.step(transaction, item, action, reason)
            proposals.settle_done(transaction, item, "restore")
    if actor.which:
        return proposals.proposed(project, item, "restore")
    notes = decisions.effects(project, back)
    successor = project.item(item.superseded_by, item.scope) if item.superseded_by else None
    if successor and successor.state in LIVE_STATES:
        retire = f"mnema decision retire {lookup.unique_name(project, successor)} --reason WHY"
        notes.append(f"{wording.named(successor)} stays {successor.state}. To end it: {retire}")
    if item.scope == "public":
        notes.append(OLDER_RELEASE)
    return write_result(project, back, f"Restored {wording.named(item)} ({back.state})", notes)


def is_ended(project: Project, item: Item) -> bool:
    """Whether a move has ended a decision, though another branch may have accepted it."""
    if item.state != "accepted":
        return item.state not in ("proposed", "unborn")
    events = project.tree(item.scope).events
    own = events.find(subject=item.id, kind="decision.transitioned")
    return item.diverged and bool(moves.standing_endings(own, events.sees))


def add_retirement(transaction: Transaction, item: Item, reason: str) -> Item:
    """Add a retirement to a transaction, and return the decision in its new state."""
    stand_in = _add_stand_in(transaction, item, reason)
    drafts.step(transaction, item, "supersede", reason, by=stand_in)
    drafts.note_guards_in_view(transaction, item, stand_in)
    return item._replace(state=moves.RETIRED, in_force=False)


def _add_stand_in(transaction: Transaction, item: Item, reason: str) -> str:
    """Add the successor that older readers need. It is rejected, so that they never serve it."""
    id, label = moves.stand_in(item.id), item.adr or item.id
    text = {"title": f"{label} is retired", "rationale": reason, "adr": f"end-of-{label}"}
    note = {"note": "It only stands for the retirement."}
    rejection = {"from": "proposed", "to": "rejected", "action": "reject", "fields": note}
    transaction.add(item.scope, "decision.recorded", id, text)
    transaction.add(item.scope, "decision.transitioned", id, moves.birth("decision"))
    transaction.add(item.scope, "decision.transitioned", id, rejection)
    return id
