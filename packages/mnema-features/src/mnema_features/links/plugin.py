"""Registers `mnema link`, `mnema unlink`, their tools, the plain relations and two checks."""

from collections.abc import Callable

from mnema.plugin import Check, Command, Relation, Tool, hookimpl
from mnema.sdk import rels
from mnema_features.links import SUPERSEDES


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("link", f"{__package__}.cli:link", "Record"))
    register(Command("unlink", f"{__package__}.cli:unlink", "Record"))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    register(Tool(f"{__package__}.tools:link_knowledge", writes=True))
    register(Tool(f"{__package__}.tools:retract_link", writes=True))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    for name in (SUPERSEDES, "relates-to", rels.DERIVED, "contradicts"):
        register(Relation(name))


@hookimpl
def mnema_register_checks(register: Callable[[Check], None]) -> None:
    register(Check("doctor", f"{__package__}.checks:unreadable_terms"))
    register(Check("doctor", f"{__package__}.checks:broken_patterns"))
