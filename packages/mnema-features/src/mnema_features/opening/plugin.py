"""Registers `mnema brief` and the pins, and gives each session and subagent its opening."""

from collections.abc import Callable

from mnema.plugin import (
    Answer,
    Command,
    Context,
    Relation,
    SessionOpen,
    Snippet,
    SubagentStart,
    SubagentTasked,
    Switch,
    Tool,
    hookimpl,
)
from mnema.sdk import rels
from mnema_features.decisions import SHARED_AS
from mnema_features.decisions.pins import PINNED, UNPINNED
from mnema_features.opening.budget import BUDGET

OPENING = "brief-document"
WARNING_RANK = 5


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("brief", f"{__package__}.cli:brief", "Read", 60))
    register(Command("decision pin", f"{__package__}.cli:pin"))
    register(Command("decision unpin", f"{__package__}.cli:unpin"))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    register(Tool(f"{__package__}.tools:bootstrap", advice="Call bootstrap if you got no opening."))
    register(Tool(f"{__package__}.tools:rules_before_an_edit"))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    register(Relation(PINNED, "was pinned to the opening (turn {})", managed_by="decision pin"))
    register(Relation(UNPINNED, "was unpinned (turn {})", managed_by="decision unpin"))
    register(Relation(BUDGET, managed_by="brief --set-budget"))


@hookimpl
def mnema_register_switches(register: Callable[[Switch], None]) -> None:
    register(Switch(OPENING, "the opening of a session"))


@hookimpl
def mnema_subagent_tasked(moment: SubagentTasked, context: Context) -> None:
    if not context.dry_run and context.project.channel_enabled(OPENING):
        from mnema_features.opening import tasks

        tasks.remember(moment, context)


@hookimpl(trylast=True)
def mnema_fit_opening(
    moment: SessionOpen | SubagentStart, offered: Answer, room: int, context: Context
) -> Answer | None:
    loaded: set[str] = set()
    if any(tree.has_links(rels.IMPORTED) for tree in context.project.trees()):
        from mnema_features.recall.loaded import for_opening

        loaded = for_opening(moment, context)
    if not context.project.channel_enabled(OPENING):
        return None
    from mnema_features.opening.opening import opening

    needed = None
    if isinstance(moment, SubagentStart):
        from mnema_features.opening import tasks

        needed = tasks.claim(moment, context)
    return opening(context.project, offered, room, needed, loaded)


@hookimpl
def mnema_session_open(context: Context) -> Answer | None:
    project = context.project
    if not any(tree.has_links(SHARED_AS) for tree in project.trees("private")):
        return None
    from mnema_features.decisions import stand_ins

    if not (items := stand_ins.find(project)) or not project.channel_enabled(OPENING):
        return None
    line = f"Tell the person: {stand_ins.in_words(items)}. To mend that, {stand_ins.WAY_OUT}."
    return Answer(snippets=[Snippet(line, rank=WARNING_RANK)])
