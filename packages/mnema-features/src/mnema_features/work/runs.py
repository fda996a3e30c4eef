"""Runs: a stretch of work with a goal, and how it ended."""

from typing import NamedTuple

from mnema.sdk import (
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    content,
    lookup,
    new_id,
    optional,
    text,
)
from mnema.sdk.results import WriteResult
from mnema_features.keys import people

GOAL = "goal"
STATUSES = ("ok", "failed", "blocked", "abandoned")


class Run(NamedTuple):
    """`status` is one of STATUSES, "open" if no end was seen, or "unknown" if its end has none."""

    id: str
    goal: str | None
    status: str
    summary: str | None
    at: str
    agent: str


class Runs(NamedTuple):
    runs: list[Run]
    omitted: int


def start(
    project: Project, actor: Actor, goal: str | None = None, scope: str = "private"
) -> WriteResult:
    project.expect(scope)
    with Transaction(project, actor) as transaction:
        item = _start(transaction, scope, optional("goal", goal))
    return WriteResult.of(item, f"Started run {item.id}")


def end(
    project: Project, actor: Actor, name: str | None, status: str, summary: str | None = None
) -> WriteResult:
    """End the run named, or else the current one."""
    outcome = _outcome(status, summary)
    with Transaction(project, actor) as transaction:
        item = current(project, actor) if name is None else lookup.find(project, name, "run")
        if not item:
            project.require()
            raise MnemaError("no run of yours is open here; `mnema run list` shows the runs")
        if item.state != "open":
            raise MnemaError(
                f"run {text.line(item.label)} has already ended ({view(project, item).status}); "
                "start another"
            )
        return _end(transaction, item, outcome)


def track(
    project: Project, actor: Actor, goal: str | None, status: str | None, summary: str | None
) -> WriteResult:
    """Set the current run's goal, starting a run if none is open. With a status, end it."""
    goal = optional("goal", goal)
    if status is None and (summary or not goal):
        raise MnemaError("give a goal to set it, or a status (and a summary) to end the run")
    outcome = None if status is None else _outcome(status, summary)
    with Transaction(project, actor) as transaction:
        item, changed = current(project, actor), True
        if not item and not goal:
            raise MnemaError("no run is open; give a goal too, to record one")
        if not item:
            item = _start(transaction, "private", goal)
        elif goal:
            changed = _aim(transaction, item, goal)
        if outcome:
            return _end(transaction, item, outcome)
    said = f'Run {text.line(item.label)} has the goal "{text.line(goal or "", 80)}"'
    return WriteResult.of(item, said, changed)


def current(project: Project, actor: Actor) -> Item | None:
    """The open run that `actor.run` names or owns; without one, the newest that nothing owns.

    A teammate's run is current only when named by its id.
    """
    found = []
    run = content("run", actor.run) if actor.run else None
    for tree in project.trees():
        if run and (exact := tree.items(id=run, kind="run", state="open")):
            return exact[0]
        if owned := [
            item for item in tree.items(run=run, kind="run", state="open") if item.run == run
        ]:
            me = people.own_identity(tree)
            found += [item for item in owned if item.who == me]
    return max(found, key=lambda item: (item.at, item.id), default=None)


def view(project: Project, item: Item) -> Run:
    tree = project.tree(item.scope)
    goals = tree.links(subject=item.id, rel=GOAL, who=item.who, order="newest", limit=1)
    started = tree.events.find(subject=item.id, kind="run.started")
    status, _, summary = item.body.partition(": ")
    if item.state == "open":
        status = "open"
    elif status not in STATUSES:
        status, summary = "unknown", item.body
    goal = goals[0].target if goals else item.title
    return Run(item.id, goal or None, status, summary or None, item.at, started[0].payload["agent"])


def recent(project: Project, limit: int) -> list[Run]:
    """Newest first."""
    found = [
        item
        for tree in project.trees()
        for item in tree.items(kind="run", order="newest", limit=limit)
    ]
    found.sort(key=lambda item: (item.at, item.id), reverse=True)
    return [view(project, item) for item in found[:limit]]


def listing(project: Project, limit: int = 20) -> Runs:
    found = recent(project.require(), limit)
    total = sum(tree.count("run") for tree in project.trees())
    return Runs(found, total - len(found))


def _start(transaction: Transaction, scope: str, goal: str | None) -> Item:
    id = new_id()
    transaction.add(
        scope, "run.started", id, {"agent": transaction.which or "person", "goal": goal}
    )
    return Item(id, "run", "open", False, goal or "", "", "", transaction.who(scope), scope=scope)


def _aim(transaction: Transaction, item: Item, goal: str) -> bool:
    if not transaction.owns(item.scope, item.who):
        raise MnemaError(f"run {text.line(item.label)} is someone else's; start one of your own")
    if view(transaction.project, item).goal == goal:
        return False
    # A link that still stands keeps its first time, so going back to an old goal would not show.
    for old in transaction.project.tree(item.scope).links(subject=item.id, rel=GOAL, who=item.who):
        payload = {"target": old.target, "rel": GOAL, "reason": "The goal changed."}
        transaction.add(item.scope, "link.retracted", item.id, payload)
    transaction.add(item.scope, "knowledge.linked", item.id, {"target": goal, "rel": GOAL})
    return True


def _end(transaction: Transaction, item: Item, outcome: str) -> WriteResult:
    transaction.add(item.scope, "run.ended", item.id, {"outcome": outcome})
    said = f"Ended run {text.line(item.label)} as {text.line(outcome, 100)}"
    return WriteResult.of(item._replace(state="ended"), said)


def _outcome(status: str, summary: str | None) -> str:
    if status not in STATUSES:
        raise MnemaError("a run's status is ok, failed, blocked or abandoned")
    summary = optional("summary", summary)
    return f"{status}: {summary}" if summary else status
