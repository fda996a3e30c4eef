"""Registers `mnema decision import` and `mnema export`."""

from collections.abc import Callable

from mnema.plugin import Command, Relation, hookimpl
from mnema.sdk import rels
from mnema_features.adr import CLAIMS_DATE


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("decision import", f"{__package__}.cli:import_adrs"))
    register(Command("export", f"{__package__}.cli:export", "Record", 80))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    register(Relation(rels.IMPORTED, managed_by="decision import"))
    register(Relation(CLAIMS_DATE, "its document claims the date {}", managed_by="decision import"))
