"""The tools for tasks and runs. A docstring here is what the model reads."""

from typing import Literal

from mnema.features import runs, tasks, work
from mnema.server.decisions import Scope
from mnema.server.door import Door, Visit


def register(door: Door) -> None:
    for tool in (focus, resume, next_actions, guard):
        door.reads(tool)
    for write in (create_task, task_transition, record_handoff, track_run):
        door.writes(write)


def focus(visit: Visit) -> object:
    """The current run and unfinished tasks."""
    return work.focus(visit.project, visit.actor)


def resume(visit: Visit) -> object:
    """Where work stopped: recent runs and unfinished tasks."""
    return work.resume(visit.project, visit.actor)


def next_actions(visit: Visit, id: str) -> object:
    """The moves open to a task, and what each needs."""
    return tasks.next_actions(visit.project, id)


def guard(
    visit: Visit,
    id: str,
    action: str,
    reason: str | None = None,
    note: str | None = None,
    feedback: str | None = None,
    which: str | None = None,
) -> object:
    """Whether a task move would be allowed."""
    proofs = {"reason": reason, "note": note, "feedback": feedback}
    return tasks.guard(visit.project, action, id, proofs, which)


def create_task(visit: Visit, title: str, scope: Scope | None = None) -> object:
    """Create a DRAFT task; public by default."""
    return tasks.create(visit.project, visit.actor, title, scope or "public")


def task_transition(
    visit: Visit,
    id: str,
    action: str,
    reason: str | None = None,
    note: str | None = None,
    feedback: str | None = None,
) -> object:
    """Move a task: submit, start, complete (note), block (reason); see next_actions."""
    proofs = {"reason": reason, "note": note, "feedback": feedback}
    return tasks.move(visit.project, visit.actor, action, id, proofs)


def record_handoff(
    visit: Visit, task: str, from_: str, to: str, brief: str | None = None
) -> object:
    """Record that a task passed between agents."""
    return tasks.handoff(visit.project, visit.actor, task, from_, to, brief)


def track_run(
    visit: Visit,
    goal: str | None = None,
    status: Literal["ok", "failed", "blocked", "abandoned"] | None = None,
    summary: str | None = None,
) -> object:
    """Set this run's goal, or end it with a status and summary."""
    return runs.track(visit.project, visit.actor, goal, status, summary)
