"""Installing mnema into a host, and taking it out again."""

import os
import shutil
from typing import NamedTuple

from mnema.plugin import Host, Site
from mnema.sdk import Actor, MnemaError, Project, errors, files, launcher, places
from mnema_features.hosts import origin, receipts, settings
from mnema_features.hosts.file_edit import FileEdit, add_lines

SCOPES = ("project", "user")
UNMEASURED = "documented, not measured"


class Installed(NamedTuple):
    host: str
    scope: str
    files: list[str]
    trust: str = ""
    notes: tuple[str, ...] = ()


class HostState(NamedTuple):
    name: str
    title: str
    present: bool
    installed: list[str]
    evidence: str


class Hosts(NamedTuple):
    """`absent` are the hosts whose package this installation lacks."""

    hosts: list[HostState]
    absent: list[str]
    broken: dict[str, str]


def find(project: Project, name: str) -> Host:
    known = project.registry
    if name not in known.hosts and name not in known.broken and name in origin.extras():
        raise MnemaError(
            f"the package for {name} is not installed. To add it: {origin.adding(name)}"
        )
    return known.host(name)


def install(
    project: Project, name: str, scope: str | None = None, dry_run: bool = False
) -> Installed:
    """Raises MnemaError, having written nothing, if any of the host's files is unfit."""
    host = find(project, name)
    scope = scope or default_scope(project, host)
    where = site(project, host, scope)
    if not (wanted := host.settings(where)):
        raise MnemaError(f"{host.title} has no {scope} settings; use --scope {host.scope}")
    changes = settings.put(where, wanted)
    if project.git and scope == "project":
        local = {os.path.join(where.root, setting.file) for setting in wanted if setting.local}
        lines = [
            "/" + os.path.relpath(path, project.git.top).replace(os.sep, "/") for path in local
        ]
        changes.append(add_lines(_exclude_file(project.git), sorted(lines)))
    changes = [change for change in changes if change.before != change.after]
    notes = advice(host, scope) + tuple(
        f"It takes the place of another server called mnema in {setting.file}."
        for setting in wanted
        if isinstance(setting.value, dict) and not setting.listed
        for held in settings.entries(where, setting)
        if held.get("command") != setting.value.get("command")
    )
    if not dry_run:
        launcher.link()
        for change in changes:
            change.apply()
            receipts.keep(name, change)
    return Installed(name, scope, [each.path for each in changes], host.trust, notes)


def remove(project: Project, actor: Actor, name: str, scope: str | None = None) -> Installed:
    host = find(project, name)
    scope = scope or default_scope(project, host)
    where = site(project, host, scope)
    others = [
        each
        for each in project.registry.all_hosts()
        if each.name != name and scope in installed(project, each)
    ]
    shared = {
        (s.file, *s.keys) for each in others for s in each.settings(site(project, each, scope))
    }
    changes = settings.drop(
        where, [s for s in host.settings(where) if (s.file, *s.keys) not in shared]
    )
    if project.git and scope == "project":
        # Only a receipt shows that a line in this file is ours.
        held = files.read(path := _exclude_file(project.git))
        changes.append(FileEdit(path, held, held))
    gone = [
        each.name
        for each in project.registry.all_hosts()
        if each.name not in {e.name for e in others}
    ]
    changes = [receipts.restoring(name, change, gone) for change in changes]
    changes = [change for change in changes if change.before != change.after]
    for change in changes:
        change.apply()
    return Installed(name, scope, [change.path for change in changes])


def listing(project: Project) -> Hosts:
    known = project.registry
    states = [
        HostState(host.name, host.title, present(host), installed(project, host), evidence(host))
        for host in project.registry.all_hosts()
    ]
    absent = [name for name in origin.extras() if name not in {*known.hosts, *known.broken}]
    return Hosts(states, absent, known.broken)


def advice(host: Host, scope: str) -> tuple[str, ...]:
    notes = [] if host.measured else [f"{host.title} is {UNMEASURED}."]
    if "refusal" not in host.channels and host.channels:
        notes.append("It gets the server only, so no rule stops a write there.")
    if scope != host.scope == "user":
        notes.append(
            f"Started in a subfolder, {host.title} skips project settings, so user scope is "
            f"recommended: mnema host install {host.name} --scope user"
        )
    return tuple(notes)


def evidence(host: Host) -> str:
    return f"measured on {host.measured}" if host.measured else UNMEASURED


def present(host: Host) -> bool:
    return bool(host.program and shutil.which(host.program))


def installed(project: Project, host: Host) -> list[str]:
    """The scopes whose files hold this host's entries."""
    sites = [site(project, host, scope) for scope in SCOPES if project.exists or scope == "user"]
    return [where.scope for where in sites if settings.held(where, host.settings(where))]


def default_scope(project: Project, host: Host) -> str:
    probe = Site("project", project.root, launcher.hook(host.name), launcher.SERVER)
    return "project" if host.settings(probe) else "user"


def site(project: Project, host: Host, scope: str) -> Site:
    if scope == "project" and not project.exists:
        raise errors.NoProjectError(project.root)
    root = project.root if scope == "project" else os.path.expanduser("~")
    return Site(scope, root, launcher.hook(host.name), launcher.SERVER)


def _exclude_file(git: places.Checkout) -> str:
    return os.path.join(git.common, "info", "exclude")
