"""Which moves of a decision are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Item, Link, Project, errors, lookup, rels
from mnema_features.canaries import watching
from mnema_features.decisions import AGENT_ACCEPTS

UNACCEPTED = (
    "accepting this decision is a person's act, so nothing was recorded; record it without "
    "--accept, and ask the person to accept it"
)


def record_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema decision record`: only a person accepts a guard."""
    if params.get("accept") is not None and (params.get("asks") or params.get("refuses")):
        title = params.get("title", "")
        for tree in project.trees(params.get("scope", "public")):
            for same in tree.items(kind="decision", state="proposed", title=title):
                check_move(project, actor, same, "accept", gains_guard=True)
        raise errors.PersonOnlyError(UNACCEPTED)


def accept_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema decision accept`."""
    from mnema_features.decisions.selection import to_accept

    names, every = params.get("ids", ()), params.get("every", False)
    for item in to_accept(project, names, every).chosen:
        check_move(project, actor, item, "accept")


def move_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema decision move`."""
    if params.get("action") == "accept":
        for name in params.get("ids", ()):
            check_move(project, actor, lookup.find(project, name, "decision"), "accept")


def supersede_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """The rule for `mnema decision supersede`."""
    item = lookup.find(project, params.get("old", ""), "decision")
    if item.in_force:
        check_move(project, actor, item, "supersede")


def check_move(
    project: Project, actor: Actor, item: Item, action: str, gains_guard: bool = False
) -> None:
    """Raise unless the actor may accept or supersede a decision."""
    if not actor.which:
        return
    guards = guard_links(project, item)
    if action == "accept":
        command = f"mnema decision accept {item.label} --note WHY"
        if gains_guard or any(rels.is_guard(link.rel) for link in guards):
            actor.must_be_person("Putting a guard in force", command)
    else:
        command = f"mnema decision supersede {item.label} NEW --reason WHY"
        if item.state == "accepted" and guards:
            actor.must_be_person("Retiring a guard", command)
        if item.state == "accepted" and watching.watched(project, item):
            actor.must_be_person("Retiring a decision that has a canary", command)
    if item.scope == "global" and (action == "accept" or item.state == "accepted"):
        # Any other project's private tree may hold a guard on it, out of sight from here.
        actor.must_be_person("Changing which global decisions are in force", command)
    check_agent_accepts(project, actor, action, command)


def guard_links(project: Project, item: Item) -> list[Link]:
    """A decision's guards, signed or not, and the other protected rules that a person gave it."""
    unsigned = [link for tree in project.trees() for link in tree.unsigned_guards()]
    links = project.links(item.id) + [link for link in unsigned if link.subject == item.id]
    protected = (link for link in links if project.registry.is_protected(link.rel))
    return [link for link in protected if rels.is_guard(link.rel) or not link.which]


def check_agent_accepts(project: Project, actor: Actor, action: str, command: str) -> None:
    """Raise for an agent while the `agent-accepts` channel is off."""
    if actor.which and not project.channel_enabled(AGENT_ACCEPTS):
        raise errors.PersonOnlyError(
            f"agent-accepts is off here, so only a person may {action}; ask them to run `{command}`"
        )
