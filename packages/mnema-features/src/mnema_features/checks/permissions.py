"""Which uses of `mnema check` are a person's alone."""

import shlex
from collections.abc import Mapping
from typing import Any

from mnema.sdk import PENDING, Actor, Item, Project, Terms, lookup, text


def declare_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema check declare`."""
    on, excepted = (tuple(params.get(name, ())) for name in ("on", "excepted"))
    terms = Terms(shlex.join(params.get("argv", ())), on=on, excepted=excepted)
    check_declare(actor, lookup.find(project, params.get("id", ""), "decision"), terms)


def withdraw_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema check withdraw`."""
    check_withdraw(actor, lookup.find(project, params.get("id", ""), "decision"))


def check_declare(actor: Actor, item: Item, terms: Terms) -> None:
    """Raise unless the actor may give a decision a check."""
    if item.state not in PENDING:
        paths = [f"--on={path}" for path in terms.on] + [f"--except={p}" for p in terms.excepted]
        retry = f"{shlex.join(['mnema', 'check', 'declare', item.label, *paths])} -- {terms.target}"
        act = "Putting a check in force (an agent may put one on a proposed decision)"
        actor.must_be_person(act, text.line(retry))


def check_withdraw(actor: Actor, item: Item) -> None:
    """Raise unless the actor may withdraw a decision's check."""
    if item.state not in PENDING:
        actor.must_be_person("Withdrawing a check", f"mnema check withdraw {item.label}")
