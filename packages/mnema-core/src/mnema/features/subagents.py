"""Keeps a private trace of work handed to subagents. A prompt is never kept."""

from contextlib import suppress

from mnema import text
from mnema.errors import MnemaError
from mnema.features import decisions, tasks
from mnema.hooks.context import Context
from mnema.hooks.moments import SubagentDispatched, SubagentStop
from mnema.hooks.plugins import hookimpl
from mnema.project import credentials

TITLE = "Work handed to subagents"


@hookimpl
def mnema_subagent_dispatched(moment: SubagentDispatched, context: Context) -> None:
    project, actor = context.project, context.actor
    if context.rehearsal or not actor.run or not project.on("agent-mirror"):
        return
    with suppress(MnemaError), project.act(actor, patience=2) as act:
        own = project.tree("private").items(
            "run = ? AND +kind = 'task' AND +title = ?", actor.run, TITLE
        )
        task = own[0] if own else tasks.draft(act, "private", TITLE)
        brief = credentials.mask(text.line(moment.description, 200))
        tasks.hand_off(
            act, task, context.host, text.line(moment.agent, 80) or "subagent", brief or None
        )


@hookimpl
def mnema_subagent_stop(moment: SubagentStop, context: Context) -> None:
    if context.rehearsal or not context.project.on("subagent-handback"):
        return
    said = credentials.mask(moment.message[:8000]).strip()
    with suppress(MnemaError):
        title = text.line(said.partition("\n")[0].lstrip("# "), 120)
        decisions.record(context.project, context.actor, title, said, scope="private")
