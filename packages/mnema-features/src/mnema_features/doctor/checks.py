"""The doctor's checks of the installation: its plugins, its packages, and any other mnema."""

import os
import subprocess
from collections.abc import Iterator
from importlib.metadata import distributions

from mnema import __version__
from mnema.sdk import Project, files, places, rules, text
from mnema.sdk.checks import Finding
from mnema_features.hosts import origin

REQUIRED_PACKAGES = ("mnema", "mnema-core", "mnema-features", "mnema-shell")


def plugins(project: Project) -> Iterator[Finding]:
    """Warn of plugins that are broken, and of guards in force whose plugin is missing."""
    for name, why in project.registry.broken.items():
        message = f"the plugin {name} is broken and skipped: {why}"
        fix = f"mend or uninstall it, or set MNEMA_DISABLE_PLUGINS={name}"
        yield Finding("warn", message, fix, code="plugin", about="machine")
    for rel in rules.unknown_guards(project) if project.exists else ():
        fix = "install the plugin that declares it, and see that MNEMA_DISABLE_PLUGINS omits it"
        yield Finding("warn", rules.NOT_ENFORCED.format(rel), fix, code="guard", about="record")


def package_versions() -> Iterator[Finding]:
    """Fail on any package of ours whose version is not the core's."""
    extras = {f"mnema-hosts-{host}": host for host in origin.extras()}
    extras |= {f"mnema-{name}": name for name in origin.SATELLITES}
    for package in distributions():
        name = package.name
        if (name in REQUIRED_PACKAGES or name in extras) and package.version != __version__:
            message = f"{name} is {package.version}, and mnema is {__version__}"
            fix = origin.install_command(extras.get(name))
            yield Finding("fail", message, fix, code="version", about="machine")


def other_programs() -> Iterator[Finding]:
    """Warn if a host or a person could start another version under the name mnema."""
    folders = [places.home("bin"), *os.get_exec_path()]
    programs = filter(None, (files.find_program("mnema", [folder]) for folder in folders))
    for program in dict.fromkeys(map(os.path.realpath, programs)):
        if (version := _version_of(program)) != f"mnema {__version__}":
            message = f"another mnema, {program}, is {version}, and this one is {__version__}"
            fix = "run `mnema upgrade` from the one you mean, and put it first on PATH"
            yield Finding("warn", message, fix, code="version", about="machine")


def _version_of(program: str) -> str:
    try:
        done = subprocess.run([program, "--version"], input=b"", capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return "silent"
    return text.line(done.stdout.decode("utf-8", "replace").strip(), 60) or "silent"
