"""Registers the commands and tools for tasks and runs, and follows work across sessions."""

from collections.abc import Callable

from mnema.plugin import (
    Answer,
    Command,
    Context,
    SessionOpen,
    SubagentDispatched,
    SubagentStop,
    Switch,
    Tool,
    hookimpl,
)

LAST_SESSION, COMPACTION = "last-session", "after-a-compaction"
HANDOFFS, HANDBACKS = "agent-mirror", "subagent-handback"


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    for name in ("task", "run", "resume"):
        register(Command(name, f"{__package__}.cli:{name}", "Work"))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    for name in ("focus", "resume", "next_actions", "guard"):
        register(Tool(f"{__package__}.tools:{name}"))
    for name in ("create_task", "task_transition", "record_handoff", "track_run"):
        register(Tool(f"{__package__}.tools:{name}", writes=True))


@hookimpl
def mnema_register_switches(register: Callable[[Switch], None]) -> None:
    register(Switch(LAST_SESSION, "where the last session stopped, in the opening"))
    register(Switch(COMPACTION, "where this session stood, after a compaction"))
    register(Switch(HANDOFFS, "a private handoff for each subagent that is dispatched"))
    register(Switch(HANDBACKS, "a private proposal from what a subagent hands back", default=False))


@hookimpl
def mnema_session_open(moment: SessionOpen, context: Context) -> Answer | None:
    context.log_session()  # So that a session which only records has a log too.
    compacted = moment.source == "compact"
    channel = COMPACTION if compacted else LAST_SESSION
    if moment.source == "resume" or not context.project.channel_enabled(channel):
        return None
    from mnema_features.work.continuity import where_work_stands

    return where_work_stands(context, compacted)


@hookimpl
def mnema_subagent_dispatched(moment: SubagentDispatched, context: Context) -> None:
    if context.actor.run and not context.dry_run and context.project.channel_enabled(HANDOFFS):
        from mnema_features.work.subagents import record_handoff

        record_handoff(moment, context)


@hookimpl
def mnema_subagent_stop(moment: SubagentStop, context: Context) -> None:
    if not context.dry_run and context.project.channel_enabled(HANDBACKS):
        from mnema_features.work.subagents import propose_handback

        propose_handback(moment, context)
