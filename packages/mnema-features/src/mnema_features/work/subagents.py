"""Keeps a private trace of work handed to subagents. A prompt is never kept."""

from contextlib import suppress

from mnema.plugin import Context, SubagentDispatched, SubagentStop
from mnema.sdk import MnemaError, Transaction, credentials, text
from mnema_features.decisions import decisions
from mnema_features.work import tasks

TITLE = "Work handed to subagents"


def record_handoff(moment: SubagentDispatched, context: Context) -> None:
    project, actor = context.project, context.actor
    with suppress(MnemaError), Transaction(project, actor, timeout=2) as transaction:
        own = project.tree("private").items(run=actor.run, kind="task", title=TITLE)
        task = own[0] if own else tasks.draft(transaction, "private", TITLE)
        brief = credentials.mask(text.line(moment.description, 200))
        tasks.hand_off(
            transaction,
            task,
            context.host,
            text.line(moment.agent, 80) or "subagent",
            brief or None,
        )


def propose_handback(moment: SubagentStop, context: Context) -> None:
    said = credentials.mask(moment.message[:8000]).strip()
    with suppress(MnemaError):
        title = text.line(said.partition("\n")[0].lstrip("# "), 120)
        decisions.record(context.project, context.actor, title, said, scope="private")
