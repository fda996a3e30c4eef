"""A backup key, and taking over with it once a machine is lost."""

import os

from mnema.record import keyring, protected
from mnema.record.keys import Signer
from mnema.record.roster import Roster
from mnema.sdk import Actor, MnemaError, Project, Transaction, files, places, roster, writers_lock
from mnema.sdk.results import WriteResult
from mnema_features.keys.members import COMMIT_NOTE
from mnema_features.keys.requests import Role

MAX_KEY_BYTES = 1 << 16


def backup(project: Project, actor: Actor, file: str | None = None) -> WriteResult:
    """Enrol and declare the backup key, in the private and global trees too if they exist."""
    folder, own = places.home("identity", "backup"), keyring.own()
    signers = roster(project.require().tree("public"))
    spent = {own, *(key for _, key in signers.revoked)}
    unspent = (path for path in keyring.key_files(folder) if keyring.named(path) not in spent)
    path = file or next(unspent, "")
    standing = (signers.backups & signers.sets.get(signers.identity(own) or "", set())) - spent
    if standing and not path:
        kept = min(standing)
        return WriteResult(kept, f"Key {kept[:12]} is already your backup key here.", created=False)
    key, data = _read(path) if path else _make()
    if key.fingerprint == own:
        raise MnemaError(f"{path} is this machine's own key; a backup key must be another")
    with Transaction(project, actor) as transaction:
        changed = [tree.scope for tree in project.trees() if _declare(transaction, tree.scope, key)]
        path = path or keyring.store(folder, key, data)
    notes = [f"Copy {path} somewhere off this machine: it can sign as you."]
    if "public" in changed:
        notes.append(COMMIT_NOTE)
    summary = f"Key {key.fingerprint[:12]} is {'now' if changed else 'already'} your backup key."
    return WriteResult(key.fingerprint, summary, bool(changed), notes=notes)


def restore(project: Project, file: str | None, replace: bool = False) -> WriteResult:
    """Make a key this machine's own. The one it had is kept, in `identity/spare`."""
    signers = roster(project.require_verified().tree("public")) if project.exists else Roster(None)
    key, data = _read(file or _only_backup())
    new, folder, notes = key.fingerprint, places.home("identity", "keys"), []
    who = signers.identity(new)
    revoked = not who and any(new == other for _, other in signers.revoked)
    if revoked or new in {*signers.agents, *signers.checkers}:
        raise MnemaError(f"key {new[:12]} is revoked here, or is not a person's; restore another")
    with writers_lock():
        if (old := keyring.own()) == new:
            return WriteResult(new, f"Key {new[:12]} is already this machine's.", created=False)
        if old and not replace and (signers.identity(old) or not who):
            raise MnemaError(
                f"this machine already signs with key {old[:12]}; pass --replace to set that one "
                f"aside for {new[:12]}, in every project"
            )
        spare = places.home("identity", "spare")
        for path in keyring.key_files(folder):
            files.make_folder(spare, private=True)
            for half in filter(os.path.exists, (path, path.removesuffix(".key") + ".pub")):
                os.replace(half, os.path.join(spare, os.path.basename(half)))
            notes.append(f"The key it had is now {os.path.join(spare, os.path.basename(path))}.")
        keyring.store(folder, key, data)
    if new in signers.backups:
        notes.append("Revoke the lost key with `mnema key revoke`, then run `mnema key backup`.")
    elif project.exists and not who:
        notes.append("This project does not know it; pull first, or a write founds a new identity.")
    summary = f"This machine now signs with key {new[:12]}" + (f", for {who[:17]}." if who else ".")
    return WriteResult(new, summary, notes=notes)


def _declare(transaction: Transaction, scope: str, key: Signer) -> bool:
    """Enrol and declare a backup key in one tree. False if there was nothing to do."""
    who, new = transaction.who(scope), key.fingerprint
    signers = roster(transaction.project.tree(scope))
    if signers.identity(new) not in (None, who) or new in {*signers.agents, *signers.checkers}:
        if scope != "public":
            return False
        raise MnemaError(f"key {new[:12]} already has another role here; use a key of its own")
    if joins := new not in signers.sets.get(who, ()):
        transaction.publish(scope, key.public)
        consent = key.sign(Role().consent(who, new))
        transaction.add(scope, "key.enrolled", who, {"newFp": new, "reverseSig": consent})
    if new not in signers.backups:
        transaction.add(scope, "backup.declared", who, {"backupFp": new})
    return joins or new not in signers.backups


def _make() -> tuple[Signer, bytes]:
    """A key that is no easier to take than the person's own."""
    key, own = Signer(), keyring.key_file()
    if own and keyring.is_protected(files.read(own)):
        return key, protected.protect(key.pem(), keyring.passphrase(own))
    return key, key.pem()


def _read(path: str) -> tuple[Signer, bytes]:
    readable = os.path.isfile(path) and os.access(path, os.R_OK)
    if not readable or os.path.getsize(path) > MAX_KEY_BYTES:
        raise MnemaError(f"{path} is not a key file that can be read; check the path")
    data = files.read(path) or b""
    return keyring.parse(data, path), data


def _only_backup() -> str:
    found = keyring.key_files(folder := places.home("identity", "backup"))
    if len(found) != 1:
        raise MnemaError(f"{folder} holds {len(found)} keys; give the path of the one to restore")
    return found[0]
