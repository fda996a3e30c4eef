"""Adds a decision, or a move of one, to a transaction. Hooks import this, so keep it light."""

from mnema.sdk import (
    Item,
    MnemaError,
    Transaction,
    content,
    moves,
    new_id,
    optional,
    queries,
    wording,
)


def checked_text(
    title: str, rationale: str | None, alternatives: str | None = None
) -> tuple[str, str, str | None]:
    """A decision's title, rationale and alternatives, as they will be stored."""
    title = content("title", title)
    if not any(map(str.isalnum, title)):
        raise MnemaError("the title has no words; say what was decided")
    if not rationale:
        raise MnemaError("a decision needs a rationale beside its title; say why it was made")
    return title, content("rationale", rationale), optional("alternatives", alternatives)


def draft(
    transaction: Transaction,
    scope: str,
    title: str,
    rationale: str,
    alternatives: str | None,
    number: int | None = None,
) -> Item:
    """Add a proposed decision. It takes the tree's next number, unless it is given one."""
    if number is None:
        last = queries.last_decision_number(transaction.project.tree(scope))
        number = last + transaction.count(scope, "decision.recorded") + 1
    id, adr = new_id(), f"ADR-{number}"
    payload = {"title": title, "rationale": rationale, "adr": adr, "alternatives": alternatives}
    transaction.add(scope, "decision.recorded", id, payload)
    transaction.add(scope, "decision.transitioned", id, moves.birth("decision"))
    item = Item(
        id, "decision", "proposed", in_force=False, title=title, body=rationale, at="", who=""
    )
    return item._replace(which=transaction.which, adr=adr, alternatives=alternatives, scope=scope)


def step(
    transaction: Transaction,
    item: Item,
    action: str,
    why: str | None,
    by: str | None = None,
    gains_guard: bool = False,
) -> Item:
    """Add a move, and return the decision in its new state. `by` is a successor's id."""
    from mnema_features.decisions import permissions

    move = moves.MOVES["decision"][action]
    if item.state not in move.sources:
        sources = " or ".join(move.sources)
        raise MnemaError(
            f"cannot {action} {wording.named(item)}: it is {item.state}, not {sources}"
        )
    assert move.needs
    if why is None:
        raise MnemaError(f"to {action} a decision, give a {move.needs} that says why")
    if action != "reject":
        permissions.check_move(transaction.project, transaction.actor, item, action, gains_guard)
    fields = {move.needs: content(move.needs, why)}
    payload = {"from": item.state, "to": move.to, "action": action, "by": by, "fields": fields}
    transaction.add(item.scope, "decision.transitioned", item.id, payload)
    return item._replace(state=move.to, in_force=action == "accept", superseded_by=by)
