"""The doctor's checks that this machine's key can sign, and may write here."""

import os
import shlex
import sys
from collections.abc import Iterator
from functools import partial

from mnema.record import keyring
from mnema.sdk import MnemaError, Project, files, roster
from mnema.sdk.checks import Finding

_finding = partial(Finding, code="key", about="machine")


def signing_key(project: Project) -> Iterator[Finding]:
    """Check the key in use, an agent's or the person's, and that the record still admits theirs."""
    try:
        agent = keyring.agent()
        yield _finding("ok", f"agent key {agent.fingerprint[:12]}") if agent else _own_key()
    except MnemaError as error:
        problem, _, fix = str(error).partition("; ")
        yield _finding("fail", problem, fix)
    for tree in project.trees("public") if project.exists else ():
        if roster(tree).shut_out(key := keyring.own()):
            left = (anchor[:17] for anchor, revoked in roster(tree).revoked if revoked == key)
            request = f"mnema key request --anchor {min(left, default='ID')}"
            fix = f"ask to be enrolled again with `{request}`, or use `mnema key restore FILE`"
            yield _finding("fail", f"key {key[:12]} may no longer write here", fix, about="record")


def hide_key(project: Project, path: str) -> list[str]:
    """The remedy for a key that others can read."""
    os.chmod(path, os.stat(path).st_mode & 0o700)
    return [path]


def _own_key() -> Finding:
    if not (path := keyring.key_file()):
        return _finding("ok", "no key yet; the first write makes one")
    if sys.platform != "win32" and os.stat(path).st_mode & 0o077:
        fix, remedy = f"chmod 600 {shlex.quote(path)}", (f"{__name__}:hide_key", path)
        return _finding("fail", "others can read your key", fix, remedy=remedy)
    protected = keyring.is_protected(files.read(path))
    if protected and not os.environ.get(keyring.PASSPHRASE):
        locked = f"key {keyring.own()[:12]} is locked: rules hold, but hooks and tools cannot write"
        return _finding("warn", locked, f"set {keyring.PASSPHRASE} where the host starts")
    key = f"key {keyring.load(path).fingerprint[:12]}"
    return _finding("ok", f"{key}, protected" if protected else key)
