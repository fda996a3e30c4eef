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
    rels,
    rule_sentence,
    wording,
)
from mnema_features.decisions import GUARDS_LIFTED, GUARDS_SEEN

MAX_RULE_CHARS = 400


def checked_text(
    title: str, rationale: str | None, alternatives: str | None = None
) -> tuple[str, str, str | None]:
    """A decision's title, rationale and alternatives, as they will be stored."""
    title = checked_title(title)
    if not rationale:
        raise MnemaError("a decision needs a rationale beside its title; say why it was made")
    return title, content("rationale", rationale), optional("alternatives", alternatives)


def checked_title(typed: str) -> str:
    """A decision's title as it will be stored."""
    title = content("title", typed)
    if not any(map(str.isalnum, title)):
        raise MnemaError("the title has no words; say what was decided")
    return title


def checked_rule(typed: str | None) -> str | None:
    """A decision's rule as it will be stored, on one line."""
    rule = " ".join((optional("rule", typed) or "").split())
    if len(rule) > MAX_RULE_CHARS:
        raise MnemaError(
            f"the rule is over the limit of {MAX_RULE_CHARS} characters; say what to do in a "
            "sentence or two, and put the rest in the rationale"
        )
    return rule or None


def stated_rule(item: Item) -> str | None:
    """The rule that a decision was recorded with, unless reading it would give the same."""
    return item.rule if item.rule != rule_sentence.derived(item.title, item.body) else None


def draft(
    transaction: Transaction,
    scope: str,
    title: str,
    rationale: str,
    alternatives: str | None,
    number: int | None = None,
    rule: str | None = None,
) -> Item:
    """Add a proposed decision. It takes the tree's next number, unless it is given one."""
    if number is None:
        last = queries.last_decision_number(transaction.project.tree(scope))
        labels = [payload["adr"] for payload in transaction.added(scope, "decision.recorded")]
        # An import in the same act may have given numbers with gaps between them.
        given = [int(label[4:]) for label in labels if label.startswith("ADR-")]
        number = max([last + len(labels), *given]) + 1
    id, adr = new_id(), f"ADR-{number}"
    payload = {"title": title, "rationale": rationale, "adr": adr, "alternatives": alternatives}
    transaction.add(scope, "decision.recorded", id, payload)
    transaction.add(scope, "decision.transitioned", id, moves.birth("decision"))
    if rule:
        transaction.link(scope, id, rels.RULE, rule)
    item = Item(
        id, "decision", "proposed", in_force=False, title=title, body=rationale, at="", who=""
    )
    item = item._replace(rule=rule or rule_sentence.derived(title, rationale))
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
    state = "superseded" if item.state == moves.RETIRED else item.state
    if state not in move.sources:
        sources = " or ".join(move.sources)
        raise MnemaError(
            f"cannot {action} {wording.named(item)}: it is {item.state}, not {sources}"
        )
    assert move.needs
    if why is None:
        raise MnemaError(f"to {action} a decision, give a {move.needs} that says why")
    if action in ("accept", "supersede"):
        permissions.check_move(transaction.project, transaction.actor, item, action, gains_guard)
    fields = {move.needs: content(move.needs, why)}
    payload = {"from": state, "to": move.to, "action": action, "by": by, "fields": fields}
    transaction.add(item.scope, "decision.transitioned", item.id, payload)
    return item._replace(state=move.to, in_force=move.to == "accepted", superseded_by=by)


def note_guards_in_view(
    transaction: Transaction, item: Item, successor: str, lifted: bool = False
) -> None:
    """Record what an ending's own citations cannot show, so that it is not taken for a lapse."""
    from mnema_features.decisions import permissions

    guards = permissions.guard_links(transaction.project, item)
    for scope in sorted({link.scope for link in guards}):
        if lifted or scope != item.scope:
            transaction.link(scope, item.id, GUARDS_LIFTED if lifted else GUARDS_SEEN, successor)
