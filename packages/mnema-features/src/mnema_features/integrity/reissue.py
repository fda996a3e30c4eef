"""Signs a tail's events anew in another tail, where nothing can make the original verify.

The words, ids, times and agents stay. Nobody's key is made to claim another's events: each identity
whose key is not on this machine gets a new key in its place.
"""

import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from mnema.record import canonical, hashes, kinds, layout, order
from mnema.record.append import TailWriter
from mnema.record.keys import Signer
from mnema.record.naming import RELINK
from mnema.record.roster import CHECK_RESULTS
from mnema.record.tail import Cursor
from mnema.sdk import Entry, files
from mnema_features.integrity.own_keys import OwnKeys

Event = dict[str, Any]

PRUNED = "tail.pruned"
# How the reason begins where a tail went only to be signed anew.
REISSUED = "reissued: "
# These are about the old keys, and mean nothing under a new one.
LEFT_OUT = {*kinds.IDENTITY, RELINK, *CHECK_RESULTS} - {"account.linked"}


class Reissuer:
    """Reissues tails of one tree into the record `name`. The originals move to `saved`."""

    def __init__(self, tree: str, name: str, keys: OwnKeys, saved: str, reason: str) -> None:
        self.tree, self.name, self.keys, self.saved, self.reason = tree, name, keys, saved, reason
        # By the old identity: its new key, and the hash of that key's founding.
        self._founded: dict[str, tuple[Signer, str]] = {}
        self._new_hashes: dict[str, str] = {}

    def reissue(self, tails: Mapping[str, Sequence[Entry]]) -> None:
        """Replace each of these tails, given its entries, with a new one."""
        began = min((entry.at for own in tails.values() for entry in own), default="")
        # The tails that end first go first, so that a citation can lead to its entry's new hash.
        last = {e.tail: at for at, e in enumerate(order.merged(list(tails.values())))}
        for tail in sorted(tails, key=lambda tail: last.get(tail, -1)):
            if entries := tails[tail]:
                self._write(entries, *self._identity(entries[0], began))
            files.make_folder(f"{self.saved}/tails", private=True)
            shutil.move(f"{self.tree}/tails/{tail}", f"{self.saved}/tails/{tail}.reissued")

    def _identity(self, entry: Entry, began: str) -> tuple[Signer, str]:
        if entry.who not in self._founded:
            ours = entry.signer in self.keys and entry.who == hashes.anchor(entry.signer)
            signer = self.keys[entry.signer] if ours else self.keys.make_spare()
            self._founded[entry.who] = signer, found(self.tree, self.name, signer, began)
        return self._founded[entry.who]

    def _write(self, entries: Sequence[Entry], signer: Signer, founding: str) -> None:
        writer, who = TailWriter(self.tree, signer, ""), hashes.anchor(signer.fingerprint)
        tail, old = writer.new_tail(), entries[-1]
        mark = {"tail": old.tail, "throughHash": old.hash, "eventCount": len(entries)}
        pruned = old._replace(kind=PRUNED, subject=old.who, which=None, run=None, hash="", after=())
        pruned = pruned._replace(payload=mark | {"reason": REISSUED + self.reason})
        events, head, cited = list[Event](), None, {founding}
        for entry in (*entries, pruned):
            cited |= {self._new_hashes.get(hash, hash) for hash in entry.after}
            if entry.kind not in LEFT_OUT:
                event = event_of(entry._replace(after=tuple(sorted(cited))))
                event |= {"who": who, "signerFp": signer.fingerprint}
                event |= {"subject": who} if entry.kind == "account.linked" else {}
                head, cited = hashes.entry(canonical.dumps(event), tail, len(events), head), set()
                events.append(event)
            self._new_hashes[entry.hash] = head or founding
        _append(writer, tail, self.name, events)


def found(tree: str, name: str, signer: Signer, began: str) -> str:
    """Found a key's identity just before the time `began`. Returns the founding's hash."""
    before = datetime.fromisoformat(began) - timedelta(milliseconds=1)
    key, who = signer.fingerprint, hashes.anchor(signer.fingerprint)
    event = {"v": 1, "kind": "identity.founded", "who": who, "signerFp": key, "subject": who}
    event |= {"at": f"{before:%Y-%m-%dT%H:%M:%S.%f}"[:-3] + "Z", "payload": {"foundingFp": key}}
    writer = TailWriter(tree, signer, "")
    return _append(writer, writer.new_tail(), name, [event])


def event_of(entry: Entry) -> Event:
    """The event that an entry was read from."""
    event = {"v": 1, "at": entry.at, "kind": entry.kind, "who": entry.who, "signerFp": entry.signer}
    optional = {"which": entry.which, "run": entry.run, "after": list(entry.after)}
    rest = {"subject": entry.subject, "payload": entry.payload}
    return event | rest | {field: value for field, value in optional.items() if value}


def readable_entries(tree: str, tail: str) -> list[Entry]:
    """Each line of a tail that still holds an event, whether or not it verifies."""
    folder = os.path.join(tree, "tails", tail)
    segments = (files.read(f"{folder}/{name}") for name in layout.segments(layout.folder(folder)))
    return entries_in(tail, b"\n".join(filter(None, segments)))


def entries_in(tail: str, lines: bytes) -> list[Entry]:
    """The events in some stored lines, each taken at its word."""
    entries = list[Entry]()
    for line in lines.split(b"\n"):
        with suppress(ValueError, LookupError, TypeError):
            [stored] = canonical.loose(line)
            if not kinds.shape_error(stored["event"]) and kinds.is_hash(stored["link"]["hash"]):
                hash, event = stored["link"]["hash"], stored["event"]
                entries.append(Entry.of(tail, len(entries), hash, True, event))
    return entries


def _append(writer: TailWriter, tail: str, name: str, events: Sequence[Event]) -> str:
    batch = writer.prepare(tail, Cursor(), name, events)
    batch.store()
    # These tails are closed: no later write goes on in one.
    files.remove(writer.memo)
    return batch.end.head or ""
