"""Where the work stands: the tasks, the current run and the runs before it."""

from attrs import frozen

from mnema.sdk import Actor, Entry, Fold, Item, Project, Tree, moves, queries
from mnema_features.work import BRIEF, runs

# In the order in which they are listed.
UNFINISHED = ("IN_PROGRESS", "BLOCKED", "IN_REVIEW", "READY", "DRAFT")
STATES = (*UNFINISHED, "DONE", "CANCELED")
MAX_TASKS, MAX_RUNS = 10, 3


@frozen
class Handoff:
    """A task's passing from one agent to another."""

    from_agent: str
    to_agent: str
    brief: str | None
    at: str


@frozen
class Task:
    """A task, with what was said at its last move (`why`), and its latest handoff."""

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


@frozen
class Tasks:
    """Some tasks, unfinished ones first, and how many more there are."""

    tasks: list[Task]
    omitted: int


@frozen
class Focus(Tasks):
    """The unfinished tasks and the current run."""

    run: runs.Run | None


@frozen
class Resume(Focus):
    """The unfinished tasks, the current run, and the newest of the other runs."""

    runs: list[runs.Run]


def listing(project: Project, state: str | None, scope: str | None, limit: int) -> Tasks:
    """The tasks of one tree, or of all."""
    if scope != "global":
        project.require()
    trees = project.trees(scope) if scope else project.trees()
    found = [task for tree in trees for task in tree.items(kind="task", state=state)]
    return _first(project, found, limit)


def focus(project: Project, actor: Actor) -> Focus:
    """The current run and the unfinished tasks, less those that only hold subagents' handoffs."""
    item, unfinished = runs.current(project.require(), actor), []
    for tree in project.trees():
        is_private = tree.scope == "private"
        handed = queries.with_event(tree, "task", "handoff.recorded") if is_private else []
        holders = {task.id for task in handed if task.state == "DRAFT" and task.which}
        tasks = tree.items(kind="task", state=UNFINISHED)
        unfinished += [task for task in tasks if task.id not in holders]
    found = _first(project, unfinished, MAX_TASKS)
    return Focus(found.tasks, found.omitted, runs.view(project, item) if item else None)


def resume(project: Project, actor: Actor) -> Resume:
    """What `focus` gives, with the runs before the current one."""
    now = focus(project, actor)
    others = [run for run in runs.recent(project, MAX_RUNS + 1) if run != now.run]
    return Resume(tasks=now.tasks, omitted=now.omitted, run=now.run, runs=others[:MAX_RUNS])


def applied_moves(tree: Tree, id: str) -> list[Entry]:
    """A task's moves that took effect, in order."""
    entries = [entry for entry in tree.events.of(id) if entry.kind.startswith("task.")]
    return Fold(entries, tree.events).applied


def _first(project: Project, tasks: list[Item], limit: int) -> Tasks:
    """The first few tasks by state, and within a state the newest."""
    tasks.sort(key=lambda item: (item.at, item.id), reverse=True)
    tasks.sort(key=lambda item: STATES.index(item.state) if item.state in STATES else len(STATES))
    shown = [_view(project.tree(item.scope), item) for item in tasks[:limit]]
    return Tasks(shown, len(tasks) - len(shown))


def _view(tree: Tree, item: Item) -> Task:
    applied = applied_moves(tree, item.id)
    fields = applied[-1].payload.get("fields", {}) if applied else {}
    return Task(
        id=item.id,
        title=item.title,
        state=item.state,
        scope=item.scope,
        which=item.which,
        at=item.at,
        why=fields.get("reason") or fields.get("feedback") or fields.get("note"),
        handoff=_latest_handoff(tree, item),
        actions=moves.actions("task", item.state),
        diverged=item.diverged,
    )


def _latest_handoff(tree: Tree, item: Item) -> Handoff | None:
    if not (handoffs := tree.events.find(subject=item.id, kind="handoff.recorded")):
        return None
    last = handoffs[-1]
    standing = {link.target for link in tree.links(subject=item.id)}
    linked = tree.events.find(subject=item.id, kind="knowledge.linked", tail=last.tail)
    since = [entry.payload for entry in linked if entry.seq > last.seq]
    briefs = (link["target"] for link in since if link["rel"] == BRIEF)
    brief = next((brief for brief in briefs if brief in standing), None)
    return Handoff(last.payload["fromAgent"], last.payload["toAgent"], brief=brief, at=last.at)
