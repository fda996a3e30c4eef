"""Checks on this machine: the key, the plugins, and any other mnema."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from importlib.metadata import distributions

from mnema import __version__
from mnema.record import keyring
from mnema.sdk import MnemaError, files, installed_plugins, places, text
from mnema_features.doctor.finding import Finding
from mnema_features.hosts import origin

found = partial(Finding, "machine")


def check() -> Iterator[Finding]:
    yield _agent_key() if os.environ.get(keyring.AGENT_KEY) else _key()
    for name, why in installed_plugins().broken.items():
        fix = f"mend or uninstall it, or set MNEMA_DISABLE_PLUGINS={name}"
        yield found("plugin", "warn", f"the plugin {name} is broken and skipped: {why}", fix)
    ours = {f"mnema-hosts-{extra}": extra for extra in origin.extras()}
    for package in distributions():
        if (extra := ours.get(package.name)) and package.version != __version__:
            said = f"{package.name} is {package.version}, and mnema is {__version__}"
            yield found("version", "fail", said, origin.adding(extra))
    yield from _others()


def _agent_key() -> Finding:
    try:
        key = keyring.agent()
    except MnemaError as error:
        return found("key", "fail", *str(error).split("; ", 1))
    return found("key", "ok", f"agent key {key and key.fingerprint[:12]}")


def _key() -> Finding:
    if not (path := keyring.key_file()):
        return found("key", "ok", "no key yet; the first write makes one")
    if sys.platform != "win32" and os.stat(path).st_mode & 0o077:
        return found("key", "fail", "others can read your key", f"chmod 600 {path}")
    locked = keyring.is_protected(files.read(path))
    if locked and not os.environ.get(keyring.PASSPHRASE):
        said = f"key {keyring.own()[:12]} is locked: rules hold, but hooks and tools cannot write"
        return found("key", "warn", said, f"set {keyring.PASSPHRASE} where the host starts")
    try:
        key = keyring.load(path).fingerprint
        return found("key", "ok", f"key {key[:12]}" + ", protected" * locked)
    except MnemaError as error:
        return found("key", "fail", *str(error).split("; ", 1))


def _others() -> Iterator[Finding]:
    """What a host or a person would start under the name mnema, if it is not this version."""
    folders = [places.home("bin"), *os.get_exec_path()]
    programs = filter(None, (shutil.which("mnema", path=folder) for folder in folders if folder))
    for program in dict.fromkeys(map(os.path.realpath, programs)):
        try:
            done = subprocess.run(
                [program, "--version"], input=b"", capture_output=True, timeout=10
            )
            said = text.line(os.fsdecode(done.stdout), 60)
        except (OSError, subprocess.TimeoutExpired):
            said = ""
        if said != f"mnema {__version__}":
            message = (
                f"another mnema, {program}, is {said or 'silent'}, and this one is {__version__}"
            )
            yield found(
                "version",
                "warn",
                message,
                "run `mnema host install NAME` from the one you mean, and put it first on PATH",
            )
