"""Registers `mnema decision`, its tools and check, and the switch that lets agents accept."""

from collections.abc import Callable

from mnema.plugin import Check, Command, Relation, Switch, Tool, hookimpl
from mnema.sdk import Project, rels
from mnema_features.decisions import AGENT_ACCEPTS, GUARDS_LIFTED, GUARDS_SEEN, SHARED_AS


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("decision", f"{__package__}.cli:decision", "Record", 10))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    advice = "Call record_decision when a lasting choice is made."
    register(Tool(f"{__package__}.tools:record_decision", writes=True, advice=advice))
    register(Tool(f"{__package__}.tools:decision_transition", writes=True))


@hookimpl
def mnema_register_switches(register: Callable[[Switch], None]) -> None:
    about = "agents may accept and supersede decisions that guard nothing"
    register(Switch(AGENT_ACCEPTS, about, agent_may=("off",)))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    for name in (rels.VALID_FROM, rels.VALID_UNTIL):
        register(Relation(name, managed_by="decision record --valid-until"))
    register(Relation(rels.RULE, target="text", managed_by="decision record --rule"))
    command, lapsed = "decision supersede", f"{__package__}.checks:lapsed_at"
    seen, lifted = "ended with its guards in view", "its guards were lifted on purpose"
    register(Relation(GUARDS_SEEN, effect=seen, managed_by=command))
    register(Relation(GUARDS_LIFTED, effect=lifted, managed_by=command, explain=lapsed))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:lapsed_guards"))


@hookimpl
def mnema_tail_written(project: Project) -> None:
    if any(tree.has_links(SHARED_AS) for tree in project.trees("private")):
        from mnema_features.decisions import stand_ins

        stand_ins.find(project)  # The write may have ended a copy.
