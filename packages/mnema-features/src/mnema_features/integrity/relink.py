"""Joining two records that met in one folder, after two branches each ran `init`."""

import json
import os
from typing import Any, NamedTuple

from mnema.record import append, hashes, keyring, naming
from mnema.record.keys import Signer
from mnema.record.layout import CHECKPOINTS, PROOF
from mnema.record.tail import Cursor, message_of
from mnema.record.verify import Verification
from mnema.sdk import Actor, MnemaError, Project, content, errors, files, places, text, writers_lock


class Relinked(NamedTuple):
    """`waiting` are the keys whose owners must still relink their own tails."""

    ok: bool
    into: str | None
    relinked: list[str]
    signed_again: list[str]
    waiting: list[str]


def relink(project: Project, actor: Actor, reason: str = "two branches each ran init") -> Relinked:
    """Move this key's tails into the record that the others belong to."""
    if not project.exists:
        raise errors.NoProjectError(project.root)
    tree, reason = project.paths["public"], content("reason", reason)
    held = keyring.held()
    with writers_lock():
        signer = held or keyring.signer()
        writer = append.TailWriter(tree, signer, places.head(project.git) if project.git else "")
        writer.recover()
        found = Verification(tree)
        if other := [each for each in found.breaks if each.code != "two-records"]:
            raise MnemaError(f"the record has another fault to mend first: {other[0]}")
        if not found.breaks:
            return Relinked(True, next(iter(found.names.values()), None), [], [], [])
        key, into = signer.fingerprint, _survivor(found, signer.fingerprint)
        strays = [tail for tail, name in found.names.items() if name != into]
        mine = [tail for tail in strays if tail[:64] == key]
        waiting = sorted({tail[:64] for tail in strays} - {key})
        settled = {tail for tail, end in found.ends.items() if end.name == into}
        member = naming.belongs(key, into, settled, found.identities())
        moved = [tail for tail in mine if member and found.ends[tail].size]
        again = [tail for tail in mine if tail not in moved]
        for tail in again:
            _sign_again(signer, os.path.join(tree, "tails", tail), into)
        if moved:
            writer.append(
                writer.new_tail(), Cursor(), into, _relinks(found, key, moved, into, reason)
            )
    return Relinked(not waiting, into, moved, again, waiting)


def _survivor(found: Verification, key: str) -> str:
    """The record that holds a relink, since neither end of one can move again. Failing that, the
    oldest that holds someone else's tail, since only they could move it.
    """
    fixed = {name for tail, name in found.names.items() if name != found.ends[tail].name}
    if len(fixed) > 1:
        raise MnemaError(
            "each record already holds a relink, and the format cannot join two such; undo the "
            "merge, revert the relink on one branch, then merge and run `mnema tail relink` again"
        )
    if fixed:
        return fixed.pop()
    tails = [tail for tail in found.names if found.tails[tail]]
    return found.names[
        min(tails, key=lambda tail: (tail[:64] == key, found.tails[tail][0].at, tail))
    ]


def _relinks(
    found: Verification, key: str, tails: list[str], into: str, reason: str
) -> list[dict[str, Any]]:
    who, events = found.roster.identity(key), []
    for tail in tails:
        name, size, head = found.ends[tail]
        payload = {"tail": tail, "throughHash": head, "eventCount": size, "reason": reason}
        envelope = {
            "v": 1,
            "kind": naming.RELINK,
            "at": text.timestamp(),
            "who": who,
            "signerFp": key,
        }
        events.append(
            envelope | {"subject": who, "payload": payload | {"from": name, "into": into}}
        )
    events[0]["after"] = sorted(end.head for end in found.ends.values() if end.head)
    return events


def signed_again(signer: Signer, tail: str, checkpoints: bytes, name: str) -> dict[str, bytes]:
    """The format lets only a key of the other record relink. An entry's hash does not hold the
    record's name, though, so a tail's owner can sign the same entries under another.
    """
    prev, lines = None, []
    for line in checkpoints.split():
        try:
            old = json.loads(line)
        except ValueError:
            break  # The tail verified, so this is its torn last line.
        span = {field: old[field] for field in ("contentRoot", "fromSeq", "toSeq")}
        lines.append(append.sign_checkpoint(signer, tail, name, span, prev))
        prev = hashes.digest(message_of(lines[-1][:-1]))
    return {CHECKPOINTS: b"".join(lines), PROOF: append.sign_proof(signer, tail, name)}


def _sign_again(signer: Signer, folder: str, name: str) -> None:
    tail, old = os.path.basename(folder), files.read(os.path.join(folder, CHECKPOINTS)) or b""
    for file, data in signed_again(signer, tail, old, name).items():
        path = os.path.join(folder, file)
        files.write(
            places.home("repairs", "relink", tail, file), files.read(path) or b"", mode=0o600
        )
        files.replace(path, data)
