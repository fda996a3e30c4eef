"""Keeps a private trace of work handed to subagents. A prompt is never kept."""

from contextlib import suppress

from mnema.plugin import Context, SubagentDispatched, SubagentStop
from mnema.sdk import MnemaError, Transaction, credentials, text
from mnema_features.work import drafts

TITLE = "Work handed to subagents"
MAX_HANDBACK_CHARS = 8000


def record_handoff(moment: SubagentDispatched, context: Context) -> None:
    """Record a dispatch as a handoff, on the one task that holds those of this session."""
    project, actor = context.project, context.actor
    brief = credentials.mask(text.line(moment.description, 200))
    subagent = text.line(moment.agent, 80) or "subagent"
    with suppress(MnemaError), Transaction(project, actor, timeout=2) as transaction:
        held = project.tree("private").items(run=actor.run, kind="task", title=TITLE)
        task = held[0] if held else drafts.draft(transaction, "private", TITLE)
        drafts.hand_off(transaction, task, context.host, subagent, brief)


def propose_handback(moment: SubagentStop, context: Context) -> None:
    """Record a subagent's last message as a proposed decision, unless it is one already."""
    from mnema.sdk import queries
    from mnema_features.decisions.drafts import checked_text, draft

    message = credentials.mask(moment.message[:MAX_HANDBACK_CHARS]).strip()
    heading = text.line(message.partition("\n")[0].lstrip("# "), 120)
    with suppress(MnemaError):
        title, rationale, _ = checked_text(heading, message)
        with Transaction(context.project, context.actor) as transaction:
            if not queries.same_decisions(context.project.tree("private"), title, rationale, None):
                draft(transaction, "private", title, rationale, None)
