"""Joining two records that met in one folder, after two branches each ran `init`."""

import json
import os
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from mnema.record import append, hashes, keyring, naming
from mnema.record.keys import Signer
from mnema.record.layout import CHECKPOINTS, PROOF
from mnema.record.tail import Cursor, message_of
from mnema.record.verify import Verification
from mnema.sdk import MnemaError, Project, content, files, places, text, writers_lock


@frozen
class Relinked:
    """The tails that joined the record `into`. The owners of the `waiting` keys must do so too."""

    ok: bool
    into: str | None
    relinked: Sequence[str] = ()
    signed_again: Sequence[str] = ()
    waiting: Sequence[str] = ()


def relink(project: Project, reason: str) -> Relinked:
    """Move this key's tails into the record that the others belong to."""
    project.expect("public")
    tree, reason = project.paths["public"], content("reason", reason)
    held = keyring.held()
    with writers_lock():
        signer = held or keyring.signer()
        writer = append.TailWriter(tree, signer, places.head(project.git) if project.git else "")
        writer.recover()
        found = Verification(tree)
        if other := [fault for fault in found.breaks if fault.code != "two-records"]:
            raise MnemaError(f"the record has another fault to mend first: {other[0]}")
        if not found.breaks:
            return Relinked(ok=True, into=next(iter(found.names.values()), None))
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
            events = _relink_events(found, key, moved, into, reason)
            writer.append(writer.new_tail(), Cursor(), into, events)
    return Relinked(ok=not waiting, into=into, relinked=moved, signed_again=again, waiting=waiting)


def _survivor(found: Verification, key: str) -> str:
    """The name of the record that the others must join.

    It is the one that holds a relink, since neither end of one can move again. Failing that, it is
    the oldest that holds someone else's tail, since only they could move it.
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
    oldest = min(tails, key=lambda tail: (tail[:64] == key, found.tails[tail][0].at, tail))
    return found.names[oldest]


def _relink_events(
    found: Verification, key: str, tails: list[str], into: str, reason: str
) -> list[dict[str, Any]]:
    who, events = found.roster.identity(key), []
    envelope = {"v": 1, "kind": naming.RELINK, "who": who, "signerFp": key, "subject": who}
    for tail in tails:
        name, size, head = found.ends[tail]
        payload = {"tail": tail, "throughHash": head, "eventCount": size, "reason": reason}
        payload |= {"from": name, "into": into}
        events.append(envelope | {"at": text.timestamp(), "payload": payload})
    events[0]["after"] = sorted(end.head for end in found.ends.values() if end.head)
    return events


def signed_again(signer: Signer, tail: str, checkpoints: bytes, name: str) -> dict[str, bytes]:
    """A tail's checkpoints and proof, signed under another record's name.

    The format lets only a key of the other record relink. An entry's hash does not hold the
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
        prev = hashes.digest(message_of(lines[-1].removesuffix(b"\n")))
    return {CHECKPOINTS: b"".join(lines), PROOF: append.sign_proof(signer, tail, name)}


def _sign_again(signer: Signer, folder: str, name: str) -> None:
    tail, old = os.path.basename(folder), files.read(os.path.join(folder, CHECKPOINTS)) or b""
    for file, data in signed_again(signer, tail, old, name).items():
        path, copy = os.path.join(folder, file), places.home("repairs", "relink", tail, file)
        files.write(copy, files.read(path) or b"", mode=0o600)
        files.replace(path, data)
