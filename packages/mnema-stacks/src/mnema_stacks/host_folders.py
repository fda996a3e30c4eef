"""The folders that hosts load skills and subagents from, and which of them a stack goes to."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mnema.plugin import Host
from mnema.sdk import Project, files
from mnema.sdk.operations import operation
from mnema_stacks import disk
from mnema_stacks.stacks import AGENTS, SKILLS, Stack
from mnema_stacks.targets import Target


class Folder(NamedTuple):
    """A folder for one `kind`, "skills" or "agents". Its path is as a receipt spells it."""

    path: str
    kind: str


def in_use(project: Project, named: Sequence[str] = ()) -> list[Host]:
    """The hosts named, or else those that mnema is installed in."""
    names = named or [host.name for host in operation("hosts")(project).hosts if host.installed]
    return [project.registry.host(name) for name in dict.fromkeys(names)]


def known(project: Project, target: Target) -> list[Folder]:
    """Every folder that a host with an adapter here loads from."""
    found = (
        Folder(path, kind)
        for host in project.registry.all_hosts()
        for kind in (SKILLS, AGENTS)
        for path in _paths(host, kind, target)
    )
    return sorted(set(found))


def loaded(project: Project, target: Target, host: Host, kind: str) -> list[Folder]:
    """The folders that a host loads a kind from, its own first.

    Teams often link one host's folder to another's. The one that is linked to then stands for both.
    """
    plain = (
        one for one in known(project, target) if not disk.blocking(target.base, f"{one.path}/")
    )
    by_place = {_real(target, one.path): one for one in plain if one.kind == kind}
    paths = _paths(host, kind, target)
    return [by_place.get(_real(target, path), Folder(path, kind)) for path in paths]


def choose(
    project: Project, target: Target, hosts: Sequence[Host], stack: Stack, kept: Iterable[Folder]
) -> list[Folder]:
    """The folders already `kept`, and as few more as bring each host what the stack has."""
    kinds = [kind for kind in (SKILLS, AGENTS) if stack.under(kind)]
    chosen = {folder for folder in kept if folder.kind in kinds}
    choices = (loaded(project, target, host, kind) for host in hosts for kind in kinds)
    for own in sorted(filter(None, choices), key=len):
        if chosen.isdisjoint(own):
            chosen.add(own[0])
    return sorted(chosen)


def placed(stack: Stack, folders: Iterable[Folder]) -> dict[str, bytes]:
    """A stack's files, by their paths in some folders."""
    return {
        f"{folder.path}/{path}": data
        for folder in folders
        for path, data in stack.under(folder.kind).items()
    }


def holding(folders: Iterable[Folder], path: str) -> Folder | None:
    return next((folder for folder in folders if path.startswith(f"{folder.path}/")), None)


def _paths(host: Host, kind: str, target: Target) -> list[str]:
    in_project, in_home = host.skill_folders if kind == SKILLS else host.subagent_folders
    others = host.other_skill_folders if kind == SKILLS else ()
    if target.scope != "global":
        return [path for path in (in_project, *others) if path]
    return [_in_home(host, path, target.base) for path in (in_home, *others) if path]


def _in_home(host: Host, path: str, home: str) -> str:
    """A folder's path from the home. One that a variable has moved out of there is absolute."""
    moved = host.user_file(path)
    if moved == Host().user_file(path):
        return path
    real = os.path.realpath(moved)
    return (os.path.relpath(real, home) if files.inside(real, home) else real).replace(os.sep, "/")


def _real(target: Target, path: str) -> str:
    return os.path.realpath(disk.join(target.base, path))
