"""Registers `mnema decision renumber`, and points out each label that decisions share."""

from collections.abc import Callable

from mnema.plugin import Answer, Check, Command, Context, Snippet, hookimpl
from mnema_features.labels import clashes
from mnema_features.opening.plugin import OPENING

MAX_IN_OPENING, RANK = 3, 5


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("decision renumber", f"{__package__}.cli:renumber"))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:shared_labels"))
    register(Check("ci", f"{__package__}.checks:shared_once_merged"))


@hookimpl
def mnema_session_open(context: Context) -> Answer | None:
    project = context.project
    if not (shared := clashes.shared_labels(project)) or not project.channel_enabled(OPENING):
        return None
    named = ", ".join(shared[:MAX_IN_OPENING]) + (" and more" if shared[MAX_IN_OPENING:] else "")
    line = (
        f"Several decisions share a label: {named}. Name them by id, and tell the person, who "
        f"settles that with `{clashes.command(shared[0])}`."
    )
    return Answer(snippets=[Snippet(line, rank=RANK)])
