"""Keeps a private trace of work handed to subagents. A prompt is never kept."""

from contextlib import suppress

from mnema import text
from mnema.errors import MnemaError
from mnema.plugins.cache import hookimpl
from mnema.policy.context import Context
from mnema.project import credentials
from mnema.project.transaction import Transaction
from mnema.session.moments import SubagentDispatched, SubagentStop
from mnema_features.decisions import decisions
from mnema_features.work import tasks

TITLE = "Work handed to subagents"


@hookimpl
def mnema_subagent_dispatched(moment: SubagentDispatched, context: Context) -> None:
    project, actor = context.project, context.actor
    if context.rehearsal or not actor.run or not project.channel_enabled("agent-mirror"):
        return
    with suppress(MnemaError), Transaction(project, actor, timeout=2) as transaction:
        own = project.tree("private").items(
            "run = ? AND +kind = 'task' AND +title = ?", actor.run, TITLE
        )
        task = own[0] if own else tasks.draft(transaction, "private", TITLE)
        brief = credentials.mask(text.line(moment.description, 200))
        tasks.hand_off(
            transaction,
            task,
            context.host,
            text.line(moment.agent, 80) or "subagent",
            brief or None,
        )


@hookimpl
def mnema_subagent_stop(moment: SubagentStop, context: Context) -> None:
    if context.rehearsal or not context.project.channel_enabled("subagent-handback"):
        return
    said = credentials.mask(moment.message[:8000]).strip()
    with suppress(MnemaError):
        title = text.line(said.partition("\n")[0].lstrip("# "), 120)
        decisions.record(context.project, context.actor, title, said, scope="private")
