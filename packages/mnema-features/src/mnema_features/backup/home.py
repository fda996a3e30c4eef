"""The secrets of the mnema home in a backup: keys, the keys of sealed notes, private names."""

import os
from collections.abc import Iterable
from contextlib import suppress

from mnema.record import keyring
from mnema.record.keys import Signer
from mnema.record.verify import Verification
from mnema.sdk import MnemaError, decode, files, places, privacy, seals
from mnema_features.backup.archive import Archive, gather

NAMES_FILE = "private-names.txt"


def secrets() -> dict[str, bytes]:
    """The home's secrets, by their path in a backup."""
    found = {
        f"{folder}/{path}": data
        for folder in ("identity", "agents", "checker", "seals")
        for path, data in gather(places.home(folder), folder).items()
    }
    return found | ({NAMES_FILE: names} if (names := files.read(privacy.names_file())) else {})


def restore_keys(saved: Archive) -> tuple[list[str], list[str]]:
    """Add the signing keys that are missing. Returns their paths, and notes for the person.

    A folder that signs keeps its one key, and a rival goes to `spare`.
    """
    added, notes = [], []
    for path, data in sorted(saved.files.items()):
        if not path.endswith(".key"):
            continue
        *parts, name = path.split("/")
        folder = places.home(*parts)
        held = [os.path.basename(file) for file in keyring.key_files(folder)]
        if parts[-1] == "keys" and held and name not in held:
            folder = places.home("identity", "spare")
            use = "`mnema key restore` on" if parts[0] == "identity" else "point its user at"
            notes.append(
                f"{places.home(*parts)} keeps the key it has. To sign with the backup's instead, "
                f"{use} {os.path.join(folder, name)}"
            )
        target = os.path.join(folder, name)
        if not os.path.lexists(target):
            if public := saved.files.get(path.removesuffix(".key") + ".pub"):
                files.make_folder(folder, private=True)
                files.replace(target.removesuffix(".key") + ".pub", public)
            files.replace(target, data, mode=0o600)
            added.append(target)
    return added, notes


def retracted(trees: Iterable[str]) -> set[str]:
    """The key files of notes that their owners retracted.

    Forgetting a note that is already retracted leaves no event, so any of these may be forgotten.
    """
    found = set()
    for tree in trees:
        tails = Verification(tree).tails.values()
        acts = {(entry.kind, entry.subject, entry.who) for tail in tails for entry in tail}
        for kind, id, who in acts:
            if kind == "note.retracted" and ("memory.captured", id, who) in acts:
                found.add(seals.key_file(id))
    return found


def restore_seals(saved: Archive, withheld: set[str]) -> tuple[int, int]:
    """Add the missing keys of sealed notes. Returns how many were added, and how many withheld."""
    paths = {places.home("seals", name): key for name, key in saved.under("seals").items()}
    lacking = {path for path in paths if not os.path.lexists(path)}
    for path in lacking - withheld:
        files.replace(path, paths[path], mode=0o600)
    return len(lacking - withheld), len(lacking & withheld)


def restore_names(saved: Archive) -> int:
    """Add the private names that are missing, and return how many."""
    file, known = privacy.names_file(), {name.casefold() for name in privacy.names()}
    lines = decode.decode(saved.files.get(NAMES_FILE, b""), NAMES_FILE, guess=True).splitlines()
    names = filter(None, map(str.strip, lines))
    if new := [name for name in names if not name.startswith("#") and name.casefold() not in known]:
        held = decode.decode(files.read(file) or b"", file, guess=True).splitlines()
        files.replace(file, "".join(f"{name}\n" for name in held + new).encode(), mode=0o600)
    return len(new)


def signer(fingerprint: str, passphrase: str) -> Signer | None:
    """A key of this home, tried with the backup's passphrase and then with its own."""
    for path, data in secrets().items():
        if path.endswith(f"/{fingerprint}.key"):
            for secret in (passphrase, None):
                with suppress(MnemaError):
                    return keyring.parse(data, path, secret)
    return None
