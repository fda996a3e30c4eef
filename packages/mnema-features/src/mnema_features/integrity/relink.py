"""Joining two records that met in one folder, after two branches each ran `init`."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from mnema.record import append, hashes, keyring, naming
from mnema.record.keys import Signer
from mnema.record.layout import CHECKPOINTS, PROOF
from mnema.record.tail import Cursor, message_of
from mnema.record.verify import Verification
from mnema.sdk import Actor, MnemaError, Project, content, files, places, text, writers_lock
from mnema_features.integrity.closing import Consent, GapCloser, saved_folder
from mnema_features.integrity.own_keys import OwnKeys
from mnema_features.pages import mending


@frozen
class Relinked:
    """The tails that joined the record `into`. The owners of the `waiting` keys must do so too.

    The events of the `reissued` tails were signed anew, and the originals are in `saved`.
    """

    ok: bool
    into: str | None
    relinked: Sequence[str] = ()
    signed_again: Sequence[str] = ()
    waiting: Sequence[str] = ()
    reissued: Sequence[str] = ()
    saved: str | None = None


def relink(project: Project, actor: Actor, reason: str, consent: Consent) -> Relinked:
    """Move every tail into one record. `consent` is asked before others' tails are reissued."""
    project.expect("public")
    tree, saved = project.paths["public"], saved_folder()
    closer = GapCloser(tree, os.path.join(saved, "public"), consent, content("reason", reason))
    held = keyring.held()
    with writers_lock():
        if held:
            append.TailWriter(tree, held, places.head(project.git) if project.git else "").recover()
        found = Verification(tree)
        if other := [fault for fault in found.breaks if fault.code != "two-records"]:
            raise MnemaError(f"the record has another fault to mend first: {other[0]}")
        joined = join(found, closer)
        closer.close(Verification(tree))
        ok = not Verification(tree).breaks
    if joined.relinked or joined.signed_again or closer.reissued:
        mending.after_repair(project, actor)
    return evolve(joined, ok=ok, reissued=closer.reissued, saved=saved if closer.reissued else None)


def join(found: Verification, closer: GapCloser) -> Relinked:
    """Move a tree's tails into one record, each in the way that changes it least."""
    if len(set(found.names.values())) < 2:
        return Relinked(ok=True, into=next(iter(found.names.values()), None))
    into, tree = _survivor(found, closer.keys), closer.tree
    strays = [tail for tail, name in found.names.items() if name != into]
    settled = {tail for tail, end in found.ends.items() if end.name == into}
    # Neither end of a relink can move again.
    pinned = {
        tail
        for entry in found.identities()
        if entry.kind == naming.RELINK
        for tail in (entry.tail, entry.payload["tail"])
    }
    ours = [tail for tail in strays if tail[:64] in closer.keys and tail not in pinned]
    moved = []
    for key in dict.fromkeys(tail[:64] for tail in ours):
        signer, own = closer.keys[key], [tail for tail in ours if tail[:64] == key]
        member = naming.belongs(key, into, settled, found.identities())
        if linked := [tail for tail in own if member and found.ends[tail].size]:
            writer = append.TailWriter(tree, signer, "")
            events = _relink_events(found, key, linked, into, closer.reason)
            writer.append(writer.new_tail(), Cursor(), into, events)
            moved += linked
    again = [tail for tail in ours if tail not in moved]
    for tail in again:
        _sign_again(closer.keys[tail[:64]], os.path.join(tree, "tails", tail), into)
    others = [tail for tail in strays if tail not in ours]
    closer.reissue(closer.reissuable(found, others), into)
    waiting = sorted({tail[:64] for tail in others if tail not in closer.reissued})
    return Relinked(ok=not waiting, into=into, relinked=moved, signed_again=again, waiting=waiting)


def _survivor(found: Verification, own: OwnKeys) -> str:
    """The name of the record that the others join.

    It is one that holds a relink, since neither end of one can move again. Failing that, it is the
    one with most events of other people, since only they could move those, and then the oldest.
    """
    fixed = {name for tail, name in found.names.items() if name != found.ends[tail].name}
    others, began = Counter[str](), dict[str, str]()
    for tail, name in found.names.items():
        others[name] += 0 if tail[:64] in own else len(found.tails[tail])
        began[name] = min([began.get(name, "~"), *(entry.at for entry in found.tails[tail][:1])])
    return min(fixed or began, key=lambda name: (-others[name], began[name], name))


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
