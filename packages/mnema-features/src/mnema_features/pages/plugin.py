"""Writes a page with each public tail, and registers `mnema pages` and a check for `doctor`."""

from collections.abc import Callable

from mnema.plugin import Check, Command, hookimpl
from mnema.sdk import Project


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("pages", f"{__package__}.cli:pages_command", "Check", 70))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:pages_match"))


@hookimpl
def mnema_tail_written(project: Project, tail: str) -> None:
    from mnema_features.pages import writing

    writing.keep_up(project, tail)
