"""Which links are a person's alone to make or retract."""

import shlex
from collections.abc import Mapping
from typing import Any

from mnema.sdk import PENDING, Actor, Item, Project, lookup, rels, text


def link_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema link`."""
    if rels.is_guard(rel := params.get("rel", "").strip()):
        item = lookup.find(project, params.get("subject", ""))
        check_link(actor, item, params.get("target", ""), rel)


def unlink_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema unlink`."""
    if rels.is_guard(rel := params.get("rel", "")):
        item = lookup.find(project, params.get("subject", ""))
        check_unlink(actor, item, params.get("target", ""), rel)


def check_link(actor: Actor, item: Item, target: str, rel: str) -> None:
    """Raise unless the actor may make a link."""
    if rels.is_guard(rel) and item.state not in PENDING:
        act = "Putting a guard in force (an agent may put one on a proposed decision)"
        actor.must_be_person(act, command("link", item, target, rel))


def check_unlink(actor: Actor, item: Item, target: str, rel: str, protected: bool = False) -> None:
    """Raise unless the actor may retract a link. A `protected` one is a person's in any state."""
    if protected or (rels.is_guard(rel) and item.state not in PENDING):
        retry = f"{command('unlink', item, target, rel)} --reason WHY"
        actor.must_be_person("Unlinking a guard", retry)


def command(verb: str, item: Item, target: str, rel: str) -> str:
    """The `mnema link` or `mnema unlink` command for a link."""
    return text.line(shlex.join(["mnema", verb, item.label, target, "--rel", rel]))
