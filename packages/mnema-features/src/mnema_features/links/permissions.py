"""Which links are a person's alone to make or retract."""

import shlex
from collections.abc import Mapping
from typing import Any

from mnema.sdk import PENDING, Actor, Item, Project, lookup, rels, text


def link_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    if rels.is_guard(rel := params.get("rel", "").strip()):
        check_link(
            actor, lookup.find(project, params.get("subject", "")), params.get("target", ""), rel
        )


def unlink_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    if rels.is_guard(rel := params.get("rel", "")):
        check_unlink(
            actor, lookup.find(project, params.get("subject", "")), params.get("target", ""), rel
        )


def check_link(actor: Actor, item: Item, target: str, rel: str) -> None:
    if rels.is_guard(rel) and item.state not in PENDING:
        doing = "Putting a guard in force (an agent may put one on a proposed decision)"
        actor.must_be_person(doing, command("link", item, target, rel))


def check_unlink(actor: Actor, item: Item, target: str, rel: str, a_persons: bool = False) -> None:
    """`a_persons` says that the link is protected, and that a person made it."""
    if a_persons or (rels.is_guard(rel) and item.state not in PENDING):
        actor.must_be_person(
            "Unlinking a guard", f"{command('unlink', item, target, rel)} --reason WHY"
        )


def command(verb: str, item: Item, target: str, rel: str) -> str:
    """The `mnema link` or `mnema unlink` command for a link."""
    return text.line(shlex.join(["mnema", verb, item.label, target, "--rel", rel]))
