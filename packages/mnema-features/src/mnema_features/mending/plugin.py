"""Registers `decision amend`, `retire` and `restore`, their tool, and what stores them."""

from collections.abc import Callable

from mnema.plugin import Command, Relation, Tool, hookimpl
from mnema.sdk import rels

EFFECTS = {
    rels.AMENDS["title"]: "amended the title: {}",
    rels.AMENDS["body"]: "amended the rationale: {}",
    rels.AMENDS["rule"]: "amended the rule: {}",
    rels.AMENDS["alternatives"]: "amended the alternatives: {}",
    rels.CLEARS: "took away the {}",
    rels.AMENDED_BECAUSE: "amended because: {}",
    rels.PROPOSES: "has a proposed change: {}",
}


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    for name in ("amend", "retire", "restore"):
        register(Command(f"decision {name}", f"{__package__}.cli:{name}"))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    register(Tool(f"{__package__}.tools:change_decision", writes=True))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    for name, effect in EFFECTS.items():
        register(Relation(name, effect, "text", managed_by="decision amend"))
    renumbered, for_all = "renumbered to {}", "retracted {} for everyone"
    register(Relation(rels.AMENDS["adr"], renumbered, "text", managed_by="decision renumber"))
    register(Relation(rels.FOR_ALL, for_all, "text", managed_by="readdress"))
