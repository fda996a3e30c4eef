"""Which moves of a decision are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Item, Project, errors, lookup, rels
from mnema_features.canaries import watching
from mnema_features.decisions import AGENT_ACCEPTS

UNACCEPTED = (
    "accepting this decision is a person's act, so nothing was recorded; record it without "
    "--accept, and ask the person to accept it"
)


def record_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    if params.get("accept") is not None and (params.get("asks") or params.get("refuses")):
        for tree in project.trees(params.get("scope", "public")):
            for same in tree.items(
                kind="decision", state="proposed", title=params.get("title", "")
            ):
                check_move(project, actor, same, "accept", guards=True)
        raise errors.PersonOnlyError(UNACCEPTED)


def move_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    for name in params.get("ids", ()) if params.get("action") == "accept" else ():
        check_move(project, actor, lookup.find(project, name, "decision"), "accept")


def supersede_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    item = lookup.find(project, params.get("old", ""), "decision")
    if item.in_force:
        check_move(project, actor, item, "supersede")


def check_move(
    project: Project, actor: Actor, item: Item, action: str, guards: bool = False
) -> None:
    """Raise unless the actor may accept or supersede a decision. `guards`: it is being given one."""
    if not actor.which:
        return
    accepting = action == "accept"
    if accepting:
        command = f"mnema decision move accept {item.label} --note WHY"
    else:
        command = f"mnema decision supersede {item.label} NEW --reason WHY"
    unsigned = [link for tree in project.trees() for link in tree.unsigned_guards()]
    for link in [*project.links(item.id), *(link for link in unsigned if link.subject == item.id)]:
        a_persons = not accepting and not link.which and project.registry.is_protected(link.rel)
        guards = guards or a_persons or rels.is_guard(link.rel)
    if accepting or item.state == "accepted":
        if guards:
            actor.must_be_person(
                "Putting a guard in force" if accepting else "Retiring a guard", command
            )
        if not accepting and watching.watched(project, item):
            actor.must_be_person("Retiring a decision that has a canary", command)
        if item.scope == "global":
            # Any other project's private tree may hold a guard on it, out of sight from here.
            actor.must_be_person("Changing which global decisions are in force", command)
    check_agent_accepts(project, actor, action, command)


def check_agent_accepts(project: Project, actor: Actor, action: str, command: str) -> None:
    if actor.which and not project.channel_enabled(AGENT_ACCEPTS):
        raise errors.PersonOnlyError(
            f"agent-accepts is off here, so only a person may {action}; ask them to run `{command}`"
        )
