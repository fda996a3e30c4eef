"""Putting the person's keys under a passphrase, and taking it off."""

import os
from collections.abc import Callable

from attrs import frozen

from mnema.record import keyring, protected
from mnema.sdk import MnemaError, files, places, writers_lock


@frozen
class Changed:
    """The key files that were protected, or unprotected."""

    protected: bool
    files: list[str]


def protect(choose: Callable[[], str]) -> Changed:
    """Lock the person's keys. An agent's is left as it is, since nobody is there to unlock it."""
    if not keyring.key_file():
        raise MnemaError("this machine has no key yet; the first write makes one")
    opened = {path: keyring.load(path) for path in _paths(locked=False)}
    secret = choose() if opened else ""
    if opened and (own := keyring.key_file()) and own not in opened:
        # One passphrase must open them all, as `unprotect` asks once.
        keyring.parse(files.read(own) or b"", own, secret)
    content = {path: protected.protect(key.pem(), secret) for path, key in opened.items()}
    return _write(content, locked=True)


def unprotect() -> Changed:
    """Unlock the person's keys for good."""
    return _write({path: keyring.load(path).pem() for path in _paths(locked=True)}, locked=False)


def _paths(locked: bool) -> list[str]:
    folders = (places.home("identity", name) for name in ("keys", "backup", "spare"))
    paths = (path for folder in folders for path in keyring.key_files(folder))
    return [path for path in paths if keyring.is_protected(files.read(path)) == locked]


def _write(content: dict[str, bytes], locked: bool) -> Changed:
    with writers_lock():
        for path, data in content.items():
            files.replace(os.path.realpath(path), data, mode=0o600)
    return Changed(locked, list(content))
