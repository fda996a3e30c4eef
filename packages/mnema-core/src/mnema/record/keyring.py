"""The private keys in the mnema home: the person's own, and those of agents."""

import os

from mnema import files, places
from mnema.environment import environment, variable
from mnema.errors import MnemaError
from mnema.record import keys
from mnema.record.keys import Signer

AGENT_KEY, PASSPHRASE = "MNEMA_AGENT_KEY", "MNEMA_KEY_PASSPHRASE"
LOST = "restore it from a backup, or move it away to write under a new identity"


class LockedKeyError(MnemaError):
    """A key is under a passphrase, and the right one was not given."""


def key_files(folder: str) -> list[str]:
    names = (name for name in files.names(folder) if name.endswith(".key") and name[0] != ".")
    return [os.path.join(folder, name) for name in names]


def key_file() -> str | None:
    return next(iter(key_files(places.home("identity", "keys"))), None)


def named(path: str) -> str:
    """The fingerprint that a key's file is named by, which needs no passphrase."""
    return os.path.basename(path).removesuffix(".key")


def own() -> str:
    """The person's fingerprint, empty before their first write."""
    return named(key_file() or "")


def held() -> Signer | None:
    """The person's key, if there is one. It may prompt, so call it before the writers' lock."""
    path = key_file()
    return load(path) if path else None


def signer() -> Signer:
    """The person's key, made on first use. Call it under the writers' lock."""
    if found := held():
        return found
    store(places.home("identity", "keys"), made := Signer())
    return made


def agent() -> Signer | None:
    """The key that MNEMA_AGENT_KEY gives: as an agent's name, as a path, or as the PEM itself."""
    if not (given := variable(AGENT_KEY)):
        return None
    if "-----BEGIN " in given:
        return parse(os.fsencode(given.strip()), AGENT_KEY)
    if os.path.basename(given) == given and (found := _rooted(places.home("agents", given))):
        return load(found)
    if found := given if os.path.isfile(given) else _rooted(given):
        return load(found)
    # The value is not repeated: it may be a mangled secret.
    raise MnemaError(
        f"{AGENT_KEY} names no key; set it to a name under {places.home('agents')}, to a key "
        "file's path or to that file's text"
    )


def store(folder: str, key: Signer, data: bytes | None = None) -> str:
    """Write a pair and return the private half's path. `data` is that half, if protected."""
    stem = os.path.join(folder, key.fingerprint)
    files.make_folder(folder, private=True)
    files.replace(stem + ".pub", keys.public_pem(key.public))
    files.replace(stem + ".key", data or key.pem(), mode=0o600)
    return stem + ".key"


def load(path: str) -> Signer:
    return parse(files.read(path) or b"", path)


def is_protected(data: bytes | None) -> bool:
    return (data or b"").startswith(b"-----BEGIN MNEMA PROTECTED KEY")


def passphrase(where: str) -> str:
    """The key's passphrase, from its variable or from the person."""
    ask = environment().ask_passphrase
    if given := variable(PASSPHRASE) or (ask and ask()):
        return given
    raise LockedKeyError(
        f"the key in {where} is locked, so nothing can be signed; set {PASSPHRASE}, or run the "
        "command at a terminal"
    )


def parse(data: bytes, where: str, secret: str | None = None) -> Signer:
    try:
        if is_protected(data):
            data = _unlock(data, where, secret or passphrase(where))
        return Signer.from_pem(data)
    except ValueError as error:
        raise MnemaError(
            f"{where} is not a private key that mnema can read ({error}); "
            + (LOST if where == key_file() else "give a private key's file")
        ) from None


def request_file(anchor: str) -> str:
    """Exists once this machine has asked to join an identity."""
    return places.home("identity", "requests", files.slug(anchor))


def _rooted(root: str) -> str | None:
    folder = os.path.join(root, "keys")
    found = key_files(folder) if os.path.isdir(folder) else []
    return found[0] if found else None


def _unlock(data: bytes, where: str, secret: str) -> bytes:
    from mnema.record import protected

    try:
        return protected.unprotect(data, secret)
    except protected.WrongPassphraseError:
        raise LockedKeyError(
            f"the passphrase does not open the key in {where}; check it, and {PASSPHRASE} if set"
        ) from None
