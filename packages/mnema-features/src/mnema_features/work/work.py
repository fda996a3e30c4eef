"""Where the work stands: the tasks, the current run and the runs before it."""

from collections.abc import Sequence
from typing import NamedTuple

from mnema.sdk import Actor, Entry, Fold, Item, Project, Tree, moves, queries
from mnema_features.work import runs, tasks
from mnema_features.work.runs import Run

# In the order in which they are listed.
UNFINISHED = ("IN_PROGRESS", "BLOCKED", "IN_REVIEW", "READY", "DRAFT")
STATES = (*UNFINISHED, "DONE", "CANCELED")
SHOWN, RUNS_SHOWN = 10, 3


class Handoff(NamedTuple):
    from_agent: str
    to_agent: str
    brief: str | None
    at: str


class Task(NamedTuple):
    """`why` is what was said with its last move, and `handoff` is its latest."""

    id: str
    title: str
    state: str
    scope: str
    which: str | None
    at: str
    why: str | None
    handoff: Handoff | None
    actions: list[str]
    diverged: bool


class Tasks(NamedTuple):
    tasks: list[Task]
    omitted: int


class Focus(NamedTuple):
    run: Run | None
    tasks: list[Task]
    omitted: int


class Resume(NamedTuple):
    """`run` is the current one, and `runs` are the newest of the others."""

    run: Run | None
    runs: list[Run]
    tasks: list[Task]
    omitted: int


def listing(
    project: Project, state: str | None = None, scope: str | None = None, limit: int = 50
) -> Tasks:
    trees = (project if scope == "global" else project.require()).trees(*filter(None, [scope]))
    return _gather(project, trees, limit, state)


def focus(project: Project, actor: Actor) -> Focus:
    """The current run and the unfinished tasks, less those that only hold subagents' handoffs."""
    item, trees = runs.current(project.require(), actor), project.trees()
    found = _gather(project, trees, SHOWN, UNFINISHED, tidy=True)
    return Focus(runs.view(project, item) if item else None, *found)


def resume(project: Project, actor: Actor) -> Resume:
    now = focus(project, actor)
    others = [run for run in runs.recent(project, RUNS_SHOWN + 1) if run != now.run]
    return Resume(now.run, others[:RUNS_SHOWN], now.tasks, now.omitted)


def applied(tree: Tree, id: str) -> list[Entry]:
    """A task's moves that took effect, in order."""
    entries = [entry for entry in tree.events.of(id) if entry.kind.startswith("task.")]
    return Fold(entries, tree.events).applied


def _gather(
    project: Project,
    trees: list[Tree],
    limit: int,
    state: str | Sequence[str] | None,
    tidy: bool = False,
) -> Tasks:
    found: list[Item] = []
    for tree in trees:
        handed = (
            queries.with_event(tree, "task", "handoff.recorded")
            if tidy and tree.scope == "private"
            else []
        )
        hidden = {task.id for task in handed if task.state == "DRAFT" and task.which}
        found += [task for task in tree.items(kind="task", state=state) if task.id not in hidden]
    found.sort(key=lambda item: (item.at, item.id), reverse=True)
    found.sort(key=lambda item: (*STATES, item.state).index(item.state))
    shown = [_view(project.tree(item.scope), item) for item in found[:limit]]
    return Tasks(shown, len(found) - len(shown))


def _view(tree: Tree, item: Item) -> Task:
    steps = applied(tree, item.id)
    fields = steps[-1].payload.get("fields", {}) if steps else {}
    why = fields.get("reason") or fields.get("feedback") or fields.get("note")
    about = item.id, item.title, item.state, item.scope, item.which, item.at
    actions = moves.actions("task", item.state)
    return Task(*about, why, _handoff(tree, item), actions, item.diverged)


def _handoff(tree: Tree, item: Item) -> Handoff | None:
    entries = tree.events.find(subject=item.id, kind=("handoff.recorded", "knowledge.linked"))
    last = next((each for each in reversed(entries) if each.kind == "handoff.recorded"), None)
    if not last:
        return None
    standing = {link.target for link in tree.links(subject=item.id)}
    briefs = (
        each.payload["target"]
        for each in entries
        if each.tail == last.tail
        and each.seq > last.seq
        and each.payload["rel"] == tasks.BRIEF
        and each.payload["target"] in standing
    )
    return Handoff(last.payload["fromAgent"], last.payload["toAgent"], next(briefs, None), last.at)
