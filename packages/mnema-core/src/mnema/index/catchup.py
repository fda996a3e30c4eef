"""Reads what changed in a tree into its index. The result always equals a rebuild."""

import json
import marshal
from collections.abc import Collection, Iterator
from itertools import chain
from operator import itemgetter

from mnema import files
from mnema.index import views
from mnema.index.engine import sqlite3
from mnema.index.events import SAME_HASH, Events
from mnema.index.read_position import START, ReadPosition
from mnema.progress import Progress
from mnema.record import kinds, layout, order
from mnema.record.entry import Entry
from mnema.record.folder import TreeFolder
from mnema.record.gaps import Gaps, missing_keys
from mnema.record.naming import RELINK, Naming, TailEnd, naming
from mnema.record.roster import Roster
from mnema.record.tail import Cursor

# A tail's number of entries, its last hash and its first time.
End = tuple[int, str | None, str | None]
KEY_CHANGES = kinds.IDENTITY.keys() - {"identity.founded", "account.linked"}


class CatchUp:
    """One pass over the tails that changed since the index last read them."""

    def __init__(self, db: sqlite3.Connection, folder: TreeFolder, ours: str) -> None:
        self.db, self.folder, self.ours = db, folder, ours
        self.events = Events(db.execute)
        self.added: dict[str, list[Entry]] = {}
        self.bodies: dict[str, list[bytes]] = {}
        self.removed: list[Entry] = []
        self.ids: dict[str, int] = {}
        self.gaps = {tail for (tail,) in db.execute("SELECT name FROM tails WHERE gap")}

    def run(self, shard: str = "") -> bool:
        """Catch up. False if a cited entry or a gap may have come or gone, which takes a rebuild.

        With `shard`, only the tails whose names end so were listed.
        """
        known, sql = {}, "SELECT id, name, marks FROM tails WHERE name GLOB ?"
        for id, tail, marks in self.db.execute(sql, (f"*{shard}",)).fetchall():
            if tail in self.folder.tails:
                self.ids[tail], known[tail] = id, marks
            else:
                self._cut(id, 0)
                self.db.execute("DELETE FROM tails WHERE id = ?", (id,))
        stale = {
            tail: marks
            for tail, marks in self.folder.tails.items()
            if known.get(tail) != marshal.dumps(marks, 2)
        }
        # Reading is about half of the work.
        with Progress("Indexing", 2 * sum(map(layout.size, stale.values()))) as progress:
            for tail, marks in stale.items():
                self._read(tail, marks)
                progress.advance(layout.size(marks))
            first = not (known or shard)
            if not first and self._is_in_doubt(stale, bool(shard)):
                return False
            return self._apply(first, progress)

    def _is_in_doubt(self, stale: Collection[str], partly_listed: bool) -> bool:
        """Whether the change could bear on the standing of tails that this pass does not read."""
        keyless = missing_keys(self.folder, self.folder.tails).keys()
        changes = chain(self.removed, *self.added.values())
        rekeyed = any(entry.kind in kinds.IDENTITY or entry.kind == RELINK for entry in changes)
        if keyless - self.gaps or (rekeyed and partly_listed):
            return True
        if not self.gaps:
            return False
        [(keys,)] = self.db.execute("SELECT value FROM meta WHERE name = 'keys'")
        moved = self.removed or not self.gaps.isdisjoint(stale) or keys != self._keys()
        left = self.db.execute("SELECT count(*) FROM tails WHERE gap").fetchone()[0]
        return bool(rekeyed or moved or left != len(self.gaps))

    def _keys(self) -> str:
        return files.checksum(" ".join(self.folder.keys))

    def _find_gaps(self, entries: list[Entry]) -> bool:
        """Mark the tails that the checks across tails refuse. False if those are left for later."""
        found = Gaps(self.folder, self._ends(""), entries)
        self.gaps, first = set(found.tails), found.breaks[0] if found.breaks else None
        sql = "UPDATE tails SET gap = 1, signed_head = NULL WHERE name = ?"
        self.db.executemany(sql, ((tail,) for tail in self.gaps))
        # A revocation or an enrolment among them could bear on any later event.
        plain = not any(e.kind in KEY_CHANGES and e.tail in self.gaps for e in entries)
        meta = {"gap": first and json.dumps(first), "keys": self._keys() if plain else None}
        self.db.executemany("REPLACE INTO meta VALUES (?, ?)", meta.items())
        return True

    def _apply(self, first: bool, progress: Progress) -> bool:
        ranked = list(self._rank(first))
        checked = first and self._find_gaps([entry for _, entry in ranked])
        if self.gaps:
            ranked = [
                (r, e._replace(covered=False) if e.tail in self.gaps else e) for r, e in ranked
            ]
        self._insert(ranked)
        progress.advance(progress.total // 5)
        if first:
            views.index(self.db, "events", "cites")
        elif self._reordered():
            return False
        identities = self.events.ranked("identity")
        if not (checked or self._may_sign(identities, ranked)):
            return False
        added = [entry for _, entry in ranked]
        if not first:
            views.changed(self.db, self.events, added + self.removed)
        else:
            views.everything(self.db, self.events, added)
        names = self._naming([entry for _, entry in identities])
        if names.breaks:
            return False
        size = int(self.db.execute("SELECT total(size) FROM tails").fetchone()[0])
        switches = json.dumps(dict(self.db.execute("SELECT * FROM switches")))
        meta = {
            "name": next(iter(names.names.values()), None),
            "size": size,
            "switches": switches,
            "rels": views.used_rels(self.db),
            "unsigned": views.unsigned(self.db, self.events),
        }
        self.db.executemany("REPLACE INTO meta VALUES (?, ?)", meta.items())
        return True

    def _read(self, tail: str, marks: layout.Folder) -> None:
        path, position = f"{self.folder.path}/tails/{tail}", START
        reader, stored, began = self.folder.reader(tail), [], None
        if tail in self.ids:
            sql = "SELECT marks, sums, cursor, began FROM tails WHERE name = ?"
            *row, began = self.db.execute(sql, (tail,)).fetchone()
            position = ReadPosition.load(*row)
            if tail != self.ours and not position.holds(path, marks):
                position, began = START, None
                sql = "SELECT hash FROM events WHERE tail = ? AND covered ORDER BY seq"
                stored = [hash.hex() for (hash,) in self.db.execute(sql, (self.ids[tail],))]
        reader.cursor = position.cursor
        keep, head = position.cursor[:2]
        entries, bodies = self.added.setdefault(tail, []), self.bodies.setdefault(tail, [])
        for entry, body in reader:
            head, began = entry.hash, began or entry.at
            if entry.seq < len(stored) and entry.covered and stored[entry.seq] == head:
                keep += 1
            else:
                entries.append(entry)
                bodies.append(body)
        if tail in self.ids:
            self._cut(self.ids[tail], keep)
        self._mark(tail, marks, position, reader.cursor, (keep + len(entries), head, began))

    def _mark(
        self, tail: str, marks: layout.Folder, position: ReadPosition, cursor: Cursor, end: End
    ) -> None:
        sums = position.advanced(f"{self.folder.path}/tails/{tail}", marks, cursor).sums
        state = marshal.dumps(marks, 2), marshal.dumps(sums), json.dumps(cursor), cursor.name
        size, head, began = end
        row = *state, size, head, cursor.head and bytes.fromhex(cursor.head), began
        sql = "REPLACE INTO tails VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)"
        self.ids[tail] = self.db.execute(sql, (self.ids.get(tail), tail, *row)).lastrowid or 0

    def _cut(self, tail: int, keep: int) -> None:
        self.removed += self.events.where("tail = ? AND seq >= ?", tail, keep)
        for table in ("events", "cites"):
            self.db.execute(f"DELETE FROM {table} WHERE tail = ? AND seq >= ?", (tail, keep))

    def _rank(self, first: bool) -> Iterator[tuple[bytes, Entry]]:
        tails = [entries for entries in self.added.values() if entries]
        cited = {hash for entries in tails for entry in entries for hash in entry.after}
        ranks = {} if first else {hash: self._stored_rank(bytes.fromhex(hash)) for hash in cited}
        last = {}
        for entry in (entries[0] for entries in tails if entries[0].seq):
            sql = "SELECT rank FROM events WHERE tail = ? AND seq = ?"
            [(last[entry.tail],)] = self.db.execute(sql, (self.ids[entry.tail], entry.seq - 1))
        for entry in order.merged(tails):
            before = [last.get(entry.tail, b"")]
            for hash in entry.after:
                before.append(ranks.get(hash) or b"")
                cite = self.ids[entry.tail], entry.seq, bytes.fromhex(hash), ranks.get(hash)
                self.db.execute("INSERT INTO cites VALUES (?, ?, ?, ?)", cite)
            last[entry.tail] = rank = order.rank(entry, before)
            if entry.hash in cited:
                ranks[entry.hash] = rank
            yield rank, entry

    def _stored_rank(self, hash: bytes) -> bytes | None:
        sql = f"SELECT rank FROM events WHERE {SAME_HASH.format(':hash')}"
        return next((rank for (rank,) in self.db.execute(sql, {"hash": hash})), None)

    def _insert(self, ranked: list[tuple[bytes, Entry]]) -> None:
        bodies = {tail: iter(own) for tail, own in self.bodies.items()}
        rows = (
            (
                self.ids[entry.tail],
                entry.seq,
                bytes.fromhex(entry.hash),
                rank,
                entry.covered,
                entry.at,
                entry.kind,
                entry.subject,
                entry.payload.get("by") if entry.kind == "decision.transitioned" else None,
                (entry.kind in kinds.IDENTITY or entry.kind == RELINK)
                and entry.tail not in self.gaps,
                next(bodies[entry.tail]),
            )
            for rank, entry in ranked
        )
        self.db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def _reordered(self) -> bool:
        suspect = "1" if self.removed else "cites.rank IS NULL"
        sql = (
            f"SELECT 1 FROM cites LEFT JOIN events ON {SAME_HASH.format('cites.hash')} "
            f"WHERE {suspect} AND cites.rank IS NOT events.rank LIMIT 1"
        )
        return any(self.db.execute(sql))

    def _may_sign(
        self, identities: list[tuple[bytes, Entry]], ranked: list[tuple[bytes, Entry]]
    ) -> bool:
        """Replay the identity events among the new ones, and among old ones whose key changed."""
        replay = dict(ranked) | dict(identities)
        # A new founding can only add a key, so it puts nothing old in doubt.
        added = (entry for _, entry in ranked if entry.kind != "identity.founded")
        changes = (e.payload for e in chain(added, self.removed) if e.kind in kinds.IDENTITY)
        keys = {key for change in changes for field, key in change.items() if field.endswith("Fp")}
        for tail, id in self.ids.items():
            if tail[:64] in keys:
                fresh = self.added.get(tail)
                old = fresh[0].seq if fresh else 1 << 62
                replay.update(self.events.ranked("tail = ? AND seq < ?", id, old))
        roster = Roster(self.folder.keys)
        return not any(roster.admit(e) for _, e in sorted(replay.items(), key=itemgetter(0)))

    def _naming(self, identities: list[Entry]) -> Naming:
        # Without a relink, one tail can stand for all that name the same record.
        relinked = any(entry.kind == RELINK for entry in identities)
        return naming(self._ends("" if relinked else "GROUP BY record"), identities)

    def _ends(self, grouped: str) -> dict[str, TailEnd]:
        sql = f"SELECT name, record, size, head FROM tails WHERE NOT gap {grouped} ORDER BY name"
        return {tail: TailEnd(*end) for tail, *end in self.db.execute(sql)}
