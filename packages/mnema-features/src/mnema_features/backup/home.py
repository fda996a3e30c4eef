"""The secrets of the mnema home in a backup: keys, the keys of sealed notes, private names."""

import os
from collections.abc import Iterable
from contextlib import suppress

from mnema.record import keyring, seals
from mnema.record.keys import Signer
from mnema.record.verify import Verification
from mnema.sdk import MnemaError, decode, files, places, privacy
from mnema_features.backup.archive import Archive, gather

NAMES = "private-names.txt"


def secrets() -> dict[str, bytes]:
    found = {
        f"{folder}/{path}": data
        for folder in ("identity", "agents", "checker", "seals")
        for path, data in gather(places.home(folder), folder).items()
    }
    return found | ({NAMES: names} if (names := files.read(privacy.names_file())) else {})


def restore_keys(saved: Archive) -> tuple[list[str], list[str]]:
    """The keys added, and notes. A folder that signs keeps its one key; a rival goes to `spare`."""
    added, notes = [], []
    for path, data in sorted(saved.files.items()):
        if not path.endswith(".key"):
            continue
        *parts, name = path.split("/")
        folder = places.home(*parts)
        held = [os.path.basename(each) for each in keyring.key_files(folder)]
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
        entries = [each for tail in Verification(tree).tails.values() for each in tail]
        written = {(e.subject, e.who) for e in entries if e.kind == "memory.captured"}
        ended = {(e.subject, e.who) for e in entries if e.kind == "note.retracted"}
        found |= {seals.key_file(id) for id, _ in written & ended}
    return found


def restore_seals(saved: Archive, withheld: set[str]) -> tuple[int, int]:
    """How many were added, and how many withheld."""
    paths = {places.home("seals", name): key for name, key in saved.under("seals").items()}
    lacking = {path for path in paths if not os.path.lexists(path)}
    for path in lacking - withheld:
        files.replace(path, paths[path], mode=0o600)
    return len(lacking - withheld), len(lacking & withheld)


def restore_names(saved: Archive) -> int:
    file, known = privacy.names_file(), {each.casefold() for each in privacy.names()}
    lines = map(
        str.strip, decode.decode(saved.files.get(NAMES, b""), NAMES, guess=True).splitlines()
    )
    new = [each for each in lines if each and each[0] != "#" and each.casefold() not in known]
    if new:
        held = decode.decode(files.read(file) or b"", file, guess=True).splitlines()
        files.replace(file, "".join(f"{each}\n" for each in held + new).encode(), mode=0o600)
    return len(new)


def signer(fingerprint: str, passphrase: str) -> Signer | None:
    """A key of this home, tried with the backup's passphrase and then with its own."""
    for path, data in secrets().items():
        for secret in (passphrase, None) if path.endswith(f"/{fingerprint}.key") else ():
            with suppress(MnemaError):
                return keyring.parse(data, path, secret)
    return None
