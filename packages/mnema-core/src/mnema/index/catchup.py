"""Reads what changed in a tree into its index. The result always equals a rebuild."""

import json
import marshal
from collections.abc import Collection, Iterator
from itertools import chain
from operator import itemgetter
from typing import Any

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
from mnema.record.tail import Cursor, is_tail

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
        self.any_renamed = False
        self.gaps = {tail for (tail,) in db.execute("SELECT name FROM tails WHERE gap")}

    def run(self, only: Collection[str] | None = None) -> bool:
        """Catch up. False if a cited entry or a gap may have come or gone, which takes a rebuild.

        With `only`, no other tails were listed.
        """
        known = {}
        for id, tail, stored in self._stored(only):
            if tail in self.folder.tails:
                self.ids[tail], known[tail] = id, stored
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
            first = not known and only is None
            if not first and self._is_in_doubt(stale):
                return False
            return self._apply(first, progress)

    def _stored(self, only: Collection[str] | None) -> list[tuple[int, str, bytes]]:
        sql = "SELECT id, name, marks FROM tails"
        if only is None:
            return self.db.execute(sql).fetchall()
        named = filter(is_tail, only)
        return [row for tail in named for row in self.db.execute(f"{sql} WHERE name = ?", (tail,))]

    def _is_in_doubt(self, stale: Collection[str]) -> bool:
        """Whether the change could bear on the standing of tails that this pass does not read."""
        changes = chain(self.removed, *self.added.values())
        rekeyed = any(entry.kind in kinds.IDENTITY or entry.kind == RELINK for entry in changes)
        if missing_keys(self.folder, self._a_tail_of_each_key()):
            return True
        if not self.gaps:
            return False
        keys = self._meta("keys")
        moved = self.removed or not self.gaps.isdisjoint(stale) or keys != self._keys()
        left = self.db.execute("SELECT count(*) FROM tails WHERE gap").fetchone()[0]
        return bool(rekeyed or moved or self.any_renamed or left != len(self.gaps))

    def _a_tail_of_each_key(self) -> Iterator[str]:
        sql, key = "SELECT min(name) FROM tails WHERE name > ? AND NOT +gap", ""
        while tail := self.db.execute(sql, (key and f"{key}~",)).fetchone()[0]:
            key = tail[:64]
            yield tail

    def _meta(self, name: str) -> Any:
        return self.db.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()[0]

    def _keys(self) -> str:
        return files.checksum(" ".join(self.folder.keys))

    def _find_gaps(self, entries: list[Entry]) -> bool:
        """Mark the tails that the checks across tails refuse. False if those are left for later."""
        found = Gaps(self.folder, self._ends(), entries)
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
            views.index(self.db, "tails", "events", "cites")
        elif self._reordered():
            return False
        identities = self.events.ranked("identity")
        if not (checked or self._may_sign(identities, ranked)):
            return False
        added = [entry for _, entry in ranked]
        if first:
            views.everything(self.db, self.events, added)
            [(decisions,)] = self.db.execute("SELECT count(*) FROM items WHERE kind = 'decision'")
        else:
            decisions = self._meta("decisions")
            decisions += views.changed(self.db, self.events, added + self.removed)
        names = self._naming([entry for _, entry in identities])
        if names.breaks:
            return False
        self._note_cited(first, added)
        kept = 0 if first else self._meta("size") - len(self.removed)
        switches = json.dumps(dict(self.db.execute("SELECT * FROM switches")))
        meta = {
            "name": next(iter(names.names.values()), None),
            "size": kept + len(added),
            "decisions": decisions,
            "switches": switches,
            "rels": views.used_rels(self.db),
            "unsigned": views.unsigned(self.db, self.events),
        }
        self.db.executemany("REPLACE INTO meta VALUES (?, ?)", meta.items())
        return True

    def _read(self, tail: str, marks: layout.Folder) -> None:
        path, position = f"{self.folder.path}/tails/{tail}", START
        reader, stored, began, name = self.folder.reader(tail), [], None, None
        if tail in self.ids:
            sql = "SELECT marks, sums, cursor, began FROM tails WHERE name = ?"
            *row, began = self.db.execute(sql, (tail,)).fetchone()
            position = ReadPosition.load(*row)
            name = position.cursor.name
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
            self.any_renamed |= reader.cursor.name != name
        self._mark(tail, marks, position, reader.cursor, (keep + len(entries), head, began))

    def _mark(
        self, tail: str, marks: layout.Folder, position: ReadPosition, cursor: Cursor, end: End
    ) -> None:
        sums = position.advanced(f"{self.folder.path}/tails/{tail}", marks, cursor).sums
        state = marshal.dumps(marks, 2), marshal.dumps(sums), json.dumps(cursor), cursor.name
        size, head, began = end
        row = *state, size, head, cursor.head and bytes.fromhex(cursor.head), began
        sql = "REPLACE INTO tails VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0)"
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
        """Whether an entry that another cites has come or gone."""
        sql = (
            f"SELECT 1 FROM cites LEFT JOIN events ON {SAME_HASH.format('cites.hash')} "
            "WHERE {} AND cites.rank IS NOT events.rank LIMIT 1"
        )
        by_hash = sql.format("cites.hash = ?")
        lost = (self.db.execute(by_hash, (bytes.fromhex(e.hash),)) for e in self.removed)
        return any(self.db.execute(sql.format("cites.rank IS NULL"))) or any(map(any, lost))

    def _note_cited(self, first: bool, added: list[Entry]) -> None:
        """Keep track of the heads that nothing cites, which the next write may."""
        sql = "UPDATE tails SET cited = EXISTS (SELECT 1 FROM cites WHERE hash = signed_head)"
        if first:
            self.db.execute(sql)
            return
        cited = {(bytes.fromhex(hash),) for e in chain(added, self.removed) for hash in e.after}
        self.db.executemany(f"{sql} WHERE signed_head = ?", cited)
        self.db.executemany(f"{sql} WHERE id = ?", [(self.ids[tail],) for tail in self.added])

    def _may_sign(
        self, identities: list[tuple[bytes, Entry]], ranked: list[tuple[bytes, Entry]]
    ) -> bool:
        """Replay the identity events among the new ones, and among old ones whose key changed."""
        replay = dict(ranked) | dict(identities)
        # A new founding can only add a key, so it puts nothing old in doubt.
        added = (entry for _, entry in ranked if entry.kind != "identity.founded")
        changes = (e.payload for e in chain(added, self.removed) if e.kind in kinds.IDENTITY)
        keys = {key for change in changes for field, key in change.items() if field.endswith("Fp")}
        for key in keys:
            sql = "SELECT name, id FROM tails WHERE name BETWEEN :key AND :key || '~'"
            for tail, id in self.db.execute(sql, {"key": key}).fetchall():
                fresh = self.added.get(tail)
                old = fresh[0].seq if fresh else 1 << 62
                replay.update(self.events.ranked("tail = ? AND seq < ?", id, old))
        roster = Roster(self.folder.keys)
        return not any(roster.admit(e) for _, e in sorted(replay.items(), key=itemgetter(0)))

    def _naming(self, identities: list[Entry]) -> Naming:
        """But for those in a relink, one tail can stand for all that name the same record."""
        relinks = [entry for entry in identities if entry.kind == RELINK]
        moved, ends = {entry.payload["tail"] for entry in relinks}, dict[str, TailEnd]()
        for tail in moved | {entry.tail for entry in identities if relinks}:
            ends |= self._ends("name = ?", tail)
        sql, record = "SELECT min(record) FROM tails WHERE NOT gap AND record > ?", ""
        while record := self.db.execute(sql, (record,)).fetchone()[0]:
            ends |= self._ends("record = ?", record, limit=len(moved) + 1)
        return naming(dict(sorted(ends.items())), identities)

    def _ends(self, where: str = "1", *args: str, limit: int = -1) -> dict[str, TailEnd]:
        sql = f"SELECT name, record, size, head FROM tails WHERE NOT gap AND {where} ORDER BY name"
        rows = self.db.execute(f"{sql} LIMIT {limit:d}", args)
        return {tail: TailEnd(*end) for tail, *end in rows}
