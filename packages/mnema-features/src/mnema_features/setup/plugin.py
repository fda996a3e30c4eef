"""Registers the first commands, what `mnema` alone prints, and the checks of the folder."""

from collections.abc import Callable

from mnema.plugin import Check, Command, Relation, hookimpl
from mnema_features.decisions import SHARED_AS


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
