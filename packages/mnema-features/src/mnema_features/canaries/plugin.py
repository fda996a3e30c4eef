"""Registers `mnema canary` and the relations that hold canaries."""

from collections.abc import Callable

from mnema.plugin import Command, Relation, hookimpl
from mnema_features.canaries import CANARIES


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("canary", f"{__package__}.cli:canary", "Learn", 60))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    for name in CANARIES:
        is_path = name == "canary-path"
        register(Relation(name, target="path" if is_path else "entry", managed_by="canary"))
