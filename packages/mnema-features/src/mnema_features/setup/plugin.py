"""Registers the first commands, what `mnema` alone prints, and the checks of the folder."""

from collections.abc import Callable

from mnema.plugin import Answer, Check, Command, Context, Relation, Snippet, hookimpl
from mnema.sdk import Project
from mnema_features.decisions import SHARED_AS
from mnema_features.opening.plugin import OPENING

RANK = 5


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("tour", f"{__package__}.cli:tour_command", "Start"))
    register(Command("init", f"{__package__}.cli:init_command", "Start"))
    register(Command("status", f"{__package__}.cli:status_command", "Start"))
    register(Command("", f"{__package__}.cli:welcome"))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    register(Relation(SHARED_AS, "was shared as {}", managed_by="init --share"))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:sharing"))
    register(Check("doctor", f"{__package__}.checks:ignored_files"))
    register(Check("doctor", f"{__package__}.checks:formatters"))
    for name in ("absent_copies", "stranded_records", "unhidden_files"):
        register(Check("doctor", f"{__package__}.checks:{name}"))


@hookimpl
def mnema_tail_written(project: Project) -> None:
    from mnema_features.setup import stand_ins

    stand_ins.find(project)  # The write may have ended a copy.


@hookimpl
def mnema_session_open(context: Context) -> Answer | None:
    project = context.project
    if not any(tree.has_links(SHARED_AS) for tree in project.trees("private")):
        return None
    from mnema_features.setup import stand_ins

    if not (items := stand_ins.find(project)) or not project.channel_enabled(OPENING):
        return None
    line = f"Tell the person: {stand_ins.in_words(items)}. To mend that, {stand_ins.WAY_OUT}."
    return Answer(snippets=[Snippet(line, rank=RANK)])
