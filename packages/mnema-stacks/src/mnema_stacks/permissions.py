"""Which uses of `mnema stack` are a person's alone. The shell gate imports this."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from mnema.sdk import Actor, Project

if TYPE_CHECKING:
    from mnema_stacks.installs import Install


def add_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    """An agent may only look at the plan."""
    if not params.get("dry_run"):
        actor.must_be_person("Adding a stack", "mnema stack add SOURCE")


def update_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    if not params.get("dry_run"):
        actor.must_be_person("Updating a stack", "mnema stack update NAME SOURCE")


def remove_command(project: Project, actor: Actor, params: Mapping[str, Any]) -> None:
    from mnema_stacks import installs, targets

    if params.get("dry_run"):
        return
    if params.get("to") is not None:
        # The gate cannot tell which folder that is, and no record vouches for its files.
        actor.must_be_person(
            "Removing a stack from a folder", "mnema stack remove NAME --to FOLDER"
        )
    searched = targets.searched(project, params.get("scope"))
    check_removal(project, actor, installs.find(project, params.get("name", ""), searched))


def check_removal(project: Project, actor: Actor, install: "Install") -> None:
    """Raise where an agent's removal would get around a guard, or reach beyond the project."""
    from mnema_stacks import approvals, disk

    if not actor.which:
        return
    command = install.command("remove")
    if install.target.scope not in ("public", "private"):
        actor.must_be_person("Removing a stack that is not this project's", command)
    if any(hook.state != "off" for hook in approvals.states(install)):
        actor.must_be_person("Removing a hook that a person enabled", command)
    paths = (disk.join(install.target.base, path) for path in install.own_files)
    check_unguarded(project, actor, paths, command)


def check_unguarded(project: Project, actor: Actor, paths: Iterable[str], command: str) -> None:
    """Raise if an agent would change a file that it may not write itself."""
    from mnema.sdk.operations import operation

    for path in paths if actor.which and project.exists else ():
        if operation("why")(project, path, project.root).verdict in ("refuse", "ask"):
            actor.must_be_person(f"Changing {path}, which is guarded,", command)
