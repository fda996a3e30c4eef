"""Adds a task, or a handoff of one, to a transaction. Hooks import this, so keep it light."""

from mnema.sdk import Item, Transaction, content, moves, new_id, optional
from mnema_features.work import BRIEF


def draft(transaction: Transaction, scope: str, title: str) -> Item:
    """Add a new task."""
    id, title = new_id(), content("title", title)
    transaction.add(scope, "task.created", id, {"title": title})
    transaction.add(scope, "task.transitioned", id, moves.birth("task"))
    return Item(id, "task", "DRAFT", False, title, body="", at="", who="", scope=scope)


def hand_off(
    transaction: Transaction, task: Item, from_agent: str, to_agent: str, brief: str | None
) -> None:
    """Add a handoff, in the task's own tree."""
    giver, taker = content("giving agent", from_agent), content("receiving agent", to_agent)
    transaction.add(task.scope, "handoff.recorded", task.id, {"fromAgent": giver, "toAgent": taker})
    if brief := optional("brief", brief):
        # Written even when it repeats an earlier one: its place says which handoff it belongs to.
        transaction.link(task.scope, task.id, BRIEF, brief)
