"""Checks on each host, from its settings file to a refusal through the command in it."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial

from mnema.plugin import Host, Site
from mnema.sdk import DRY_RUN, MnemaError, Project, last_run, launcher, places, rules, text
from mnema_features.doctor.finding import Finding
from mnema_features.hosts import hosts, settings


def check(project: Project) -> Iterator[Finding]:
    anywhere = False
    for host in project.registry.all_hosts():
        if scopes := hosts.installed(project, host):
            anywhere = True
            yield from _installed(project, host, scopes)
        elif hosts.present(host):
            fix = f"mnema host install {host.name}" + " --scope user" * (host.scope == "user")
            yield Finding(host.name, "installed", "warn", "on this machine, without mnema", fix)
    if not anywhere:
        yield Finding(
            "machine", "installed", "warn", "no host has mnema installed", "mnema host list"
        )


def _installed(project: Project, host: Host, scopes: list[str]) -> Iterator[Finding]:
    found, sound = partial(Finding, host.name), True
    sites = [hosts.site(project, host, scope) for scope in scopes]
    again = f"mnema host install {host.name} --scope {scopes[0]}"
    for site in sites:
        if why := _outdated(host, site):
            sound, fix = False, f"mnema host install {host.name} --scope {site.scope}"
            # Not running it is also what keeps a repository's files from running code here.
            yield found("installed", "fail", why, fix)
        else:
            yield found(
                "installed", "ok", f"installed ({site.scope} scope; {hosts.evidence(host)})"
            )
        untrusted = host.untrusted(site, project.root)
        if untrusted:
            why, _, fix = untrusted.partition(". ")
            yield found("trusted", "fail" if fix else "warn", why, fix or host.trust)
        elif untrusted is not None:
            yield found("trusted", "ok", "trusted")
    if host.scope not in scopes and host.scope == "user":
        fix = f"mnema host install {host.name} --scope user"
        yield found(
            "scope",
            "warn",
            "started in a subfolder, it skips project settings; user scope is recommended",
            fix,
        )
    program = shutil.which(
        launcher.HOOK, path=os.pathsep.join([places.home("bin"), *os.get_exec_path()])
    )
    if not program:
        yield found(
            "command", "fail", f"{launcher.HOOK} cannot be found, so nothing is guarded", again
        )
        return
    yield found("command", "ok", f"finds {os.path.realpath(program)}")
    if project.exists and host.example(".", project.root):
        if sound and _refuses(project, host, sites[0]):
            yield found("dry-run", "ok", "a dry run of a guarded write was refused")
        elif sound:
            yield found("dry-run", "fail", "a dry run of a guarded write was not refused", again)
        yield _fired(project, host)


def _outdated(host: Host, site: Site) -> str:
    wanted = host.settings(site)
    try:
        stale = [each.path for each in settings.put(site, wanted) if each.before != each.after]
    except MnemaError as error:
        return str(error)
    return f"mnema's entries are missing or changed in {', '.join(stale)}" if stale else ""


def _refuses(project: Project, host: Host, site: Site) -> bool:
    guarded = (rule.address for rule in rules.every(project) if rule.verdict == "refuse")
    payload = json.dumps(host.example(next(guarded, f"{places.FOLDER}/probe"), project.root))
    try:
        done = subprocess.run(
            ["sh", "-c", site.hook],
            input=payload.encode(),
            cwd=project.root,
            env={**os.environ, DRY_RUN: "1"},
            capture_output=True,
            timeout=20,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return b"mnema refused" in done.stdout


def _fired(project: Project, host: Host) -> Finding:
    times = sorted(last_run.times(project.root, host.name).items(), key=lambda each: -each[1])
    if not times:
        fix = f"start {host.title} in the project, then run this again"
        return Finding(host.name, "fired", "warn", "no hook has ever fired here", fix)
    said = ", ".join(f"{moment} {text.ago(at)}" for moment, at in times)
    return Finding(host.name, "fired", "ok", f"last fired: {said}")
