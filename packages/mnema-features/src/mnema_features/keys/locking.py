"""Putting the person's keys under a passphrase, and taking it off."""

import os
from collections.abc import Callable
from typing import NamedTuple

from mnema.record import keyring, protected
from mnema.sdk import Actor, MnemaError, files, places, writers_lock


class Changed(NamedTuple):
    protected: bool
    files: list[str]


def protect(actor: Actor, choose: Callable[[], str]) -> Changed:
    """An agent's key is left as it is, since nobody is there to unlock it."""
    if not keyring.key_file():
        raise MnemaError("this machine has no key yet; the first write makes one")
    opened = {path: keyring.load(path) for path in _paths(locked=False)}
    secret = choose() if opened else ""
    if opened and (own := keyring.key_file()) and own not in opened:
        # One passphrase must open them all, as `unprotect` asks once.
        keyring.parse(files.read(own) or b"", own, secret)
    return _write(True, {path: protected.protect(k.pem(), secret) for path, k in opened.items()})


def unprotect(actor: Actor) -> Changed:
    return _write(False, {path: keyring.load(path).pem() for path in _paths(locked=True)})


def _paths(locked: bool) -> list[str]:
    folders = (places.home("identity", each) for each in ("keys", "backup", "spare"))
    paths = (path for folder in folders for path in keyring.key_files(folder))
    return [path for path in paths if keyring.is_protected(files.read(path)) == locked]


def _write(locked: bool, content: dict[str, bytes]) -> Changed:
    with writers_lock():
        for path, data in content.items():
            files.replace(os.path.realpath(path), data, mode=0o600)
    return Changed(locked, list(content))
