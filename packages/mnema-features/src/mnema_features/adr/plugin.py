"""Registers `mnema decision import`, `mnema export`, and the checks for changed sources."""

from collections.abc import Callable

from mnema.plugin import Check, Command, Relation, hookimpl
from mnema.sdk import rels
from mnema_features.adr import CLAIMS_DATE, STAMP
from mnema_features.decisions import CLAIMS_STATUS

EFFECTS = {
    CLAIMS_DATE: "its document claims the date {}",
    CLAIMS_STATUS: "its document claims the status {}",
    rels.KNOWN_AS: "its document calls it {}",
    STAMP: "keeps a digest of its document",
}


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("decision import", f"{__package__}.cli:import_adrs"))
    register(Command("export", f"{__package__}.cli:export", "Record", 80))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    register(Relation(rels.IMPORTED, managed_by="decision import"))
    for name, effect in EFFECTS.items():
        register(Relation(name, effect, "text", managed_by="decision import"))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:changed_sources"))
    register(Check("ci", f"{__package__}.checks:changed_in_change"))
