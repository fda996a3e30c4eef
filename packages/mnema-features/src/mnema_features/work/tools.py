"""The tools for tasks and runs. A docstring here is what the model reads."""

from typing import Literal

from mnema.sdk import Scope
from mnema.sdk.tools import ToolContext, synonyms
from mnema_features.work import overview, runs, tasks


def focus(call: ToolContext) -> object:
    """The current run and unfinished tasks."""
    return overview.focus(call.project, call.actor)


def resume(call: ToolContext) -> object:
    """Where work stopped: recent runs and unfinished tasks."""
    return overview.resume(call.project, call.actor)


@synonyms(id="task task_id")
def next_actions(call: ToolContext, id: str) -> object:
    """The moves open to a task, and what each needs."""
    return tasks.next_actions(call.project, id)


@synonyms(id="task task_id", action="move transition")
def guard(
    call: ToolContext,
    id: str,
    action: str,
    reason: str | None = None,
    note: str | None = None,
    feedback: str | None = None,
    which: str | None = None,
) -> object:
    """Whether a task move would be allowed."""
    proofs = {"reason": reason, "note": note, "feedback": feedback}
    return tasks.guard(call.project, action, id, proofs, which)


@synonyms(title="name task")
def create_task(call: ToolContext, title: str, scope: Scope | None = None) -> object:
    """Create a DRAFT task; public by default."""
    return tasks.create(call.project, call.actor, title, scope or call.project.main_scope)


@synonyms(id="task task_id", action="move transition")
def task_transition(
    call: ToolContext,
    id: str,
    action: str,
    reason: str | None = None,
    note: str | None = None,
    feedback: str | None = None,
) -> object:
    """Move a task: submit, start, complete (note), block (reason); see next_actions."""
    proofs = {"reason": reason, "note": note, "feedback": feedback}
    return tasks.move(call.project, call.actor, action, id, proofs)


@synonyms(task="id task_id", from_="from_agent", to="to_agent", brief="summary note")
def record_handoff(
    call: ToolContext, task: str, from_: str, to: str, brief: str | None = None
) -> object:
    """Record that a task passed between agents."""
    return tasks.handoff(call.project, call.actor, task, from_, to, brief)


@synonyms(status="outcome", summary="note")
def track_run(
    call: ToolContext,
    goal: str | None = None,
    status: Literal["ok", "failed", "blocked", "abandoned"] | None = None,
    summary: str | None = None,
) -> object:
    """Set this run's goal, or end it with a status and summary."""
    return runs.track(call.project, call.actor, goal, status, summary)
