"""Which moves of a skill are a person's alone."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Actor, Item, Project, rels
from mnema_features.canaries import watching
from mnema_features.decisions.permissions import check_agent_accepts
from mnema_features.skills.finding import find_skill


def move_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """Raise unless the actor may run this `mnema skill move`."""
    skill = find_skill(project, params.get("id", ""))
    check_move(project, actor, skill, params.get("action", ""))


def check_move(project: Project, actor: Actor, skill: Item, action: str) -> None:
    """Raise unless the actor may make this move."""
    if action in ("adopt", "deprecate"):
        check_in_force(project, actor, skill, action)
    if action == "deprecate" and watching.watched(project, skill):
        command = f"mnema skill move deprecate {skill.label} --reason WHY"
        actor.must_be_person("Deprecating a skill that has a canary", command)


def check_in_force(project: Project, actor: Actor, skill: Item, action: str) -> None:
    """Raise unless the actor may change whether a skill is in force."""
    command = f"mnema skill move {action} {skill.label}"
    if skill.scope == "global" or any(rels.is_guard(link.rel) for link in project.links(skill.id)):
        actor.must_be_person("Changing whether a guard or a global skill is in force", command)
    check_agent_accepts(project, actor, action, command)
