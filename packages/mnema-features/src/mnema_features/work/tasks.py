"""Tasks: creating one, moving it, and handing it to another agent."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mnema.sdk import (
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    content,
    lookup,
    moves,
    new_id,
    optional,
    text,
    text_checks,
    wording,
)
from mnema.sdk.results import WriteResult

BRIEF = "handoff-brief"

Proofs = Mapping[str, str | None]


class Action(NamedTuple):
    action: str
    to: str
    needs: str | None


class Next(NamedTuple):
    id: str
    state: str
    actions: list[Action]


class Verdict(NamedTuple):
    id: str
    action: str
    state: str
    allowed: bool
    to: str | None = None
    reason: str | None = None


def create(project: Project, actor: Actor, title: str, scope: str = "public") -> WriteResult:
    project.expect(scope)
    with Transaction(project, actor) as transaction:
        item = draft(transaction, scope, title)
    return WriteResult.of(
        item, f"Created task {wording.named(item)} ({item.state}, id {item.id})", notes=_hint(item)
    )


def draft(transaction: Transaction, scope: str, title: str) -> Item:
    """Add a new task and its birth to an act."""
    id, title = new_id(), content("title", title)
    transaction.add(scope, "task.created", id, {"title": title})
    transaction.add(scope, "task.transitioned", id, moves.birth("task"))
    author = transaction.who(scope), transaction.which, transaction.run
    return Item(id, "task", moves.FIRST["task"], False, title, "", "", *author, scope=scope)


def move(project: Project, actor: Actor, action: str, name: str, proofs: Proofs) -> WriteResult:
    with Transaction(project, actor) as transaction:
        item = step(transaction, lookup.find(project, name, "task"), action, proofs)
    return WriteResult.of(item, f"Task {wording.named(item)} is {item.state}", notes=_hint(item))


def step(transaction: Transaction, item: Item, action: str, proofs: Proofs) -> Item:
    """Add a move to an act, and return the item as it will then stand.

    Only the table of moves is checked. Who may adopt a skill, and when, is for the caller.
    """
    payload = _move(item, action, proofs)
    transaction.add(item.scope, f"{item.kind}.transitioned", item.id, payload)
    return item._replace(state=payload["to"], in_force=payload["to"] == "adopted")


def guard(
    project: Project, action: str, name: str, proofs: Proofs, which: str | None = None
) -> Verdict:
    """Whether `move` would go through. Nothing is written."""
    item = lookup.find(project, name, "task")
    text_checks.screen("action", action)
    try:
        optional("agent's name", which)
        return Verdict(item.id, action, item.state, True, _move(item, action, proofs)["to"])
    except MnemaError as error:
        return Verdict(item.id, action, item.state, False, reason=str(error))


def next_actions(project: Project, name: str) -> Next:
    item, table = lookup.find(project, name, "task"), moves.MOVES["task"]
    possible = moves.actions("task", item.state)
    return Next(item.id, item.state, [Action(a, table[a].to, table[a].needs) for a in possible])


def handoff(
    project: Project, actor: Actor, name: str, from_agent: str, to_agent: str, brief: str | None
) -> WriteResult:
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, name, "task")
        hand_off(transaction, item, from_agent, to_agent, brief)
    between = f"from {text.line(from_agent, 40)} to {text.line(to_agent, 40)}"
    return WriteResult.of(item, f"Handed task {wording.named(item)} {between}")


def hand_off(
    transaction: Transaction, task: Item, from_agent: str, to_agent: str, brief: str | None
) -> None:
    """Add a handoff to an act, in the task's own tree."""
    giver, taker = content("giving agent", from_agent), content("receiving agent", to_agent)
    brief = optional("brief", brief)
    transaction.add(task.scope, "handoff.recorded", task.id, {"fromAgent": giver, "toAgent": taker})
    if brief:
        # Written even when it repeats an earlier one: its place says which handoff it belongs to.
        transaction.add(task.scope, "knowledge.linked", task.id, {"target": brief, "rel": BRIEF})


def _move(item: Item, action: str, proofs: Proofs) -> dict[str, Any]:
    text_checks.screen("action", action)
    table = moves.MOVES[item.kind]
    if action not in table:
        raise MnemaError(
            f"a {item.kind} has no move {text.line(action, 40)!r}; use {', '.join(table)}"
        )
    rule = table[action]
    if item.state not in rule.sources:
        possible = ", ".join(moves.actions(item.kind, item.state))
        raise MnemaError(
            f"cannot {action} {wording.named(item)}: it is {item.state}, not {' or '.join(rule.sources)}; "
            + (f"its moves are {possible}" if possible else "it has no move left")
        )
    fields = {name: said for name, given in proofs.items() if (said := optional(name, given))}
    if rule.needs and rule.needs not in fields:
        raise MnemaError(f"the move {action} needs its {rule.needs}; give one that says why")
    return {"from": item.state, "to": rule.to, "action": action, "fields": fields or None}


def _hint(item: Item) -> list[str]:
    possible = "|".join(moves.actions("task", item.state))
    return [f"Next: mnema task move {possible} {text.line(item.label)}"] if possible else []
