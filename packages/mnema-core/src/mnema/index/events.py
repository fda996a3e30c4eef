"""The events table, read back as entries."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from mnema.model.fold import FAMILY, is_birth
from mnema.record.entry import Entry

Query = Callable[[str, Sequence[Any]], Any]

FOLDED = "kind IN ({})".format(", ".join(f"'{kind}'" for kind in FAMILY))
# Only the first bytes of a hash are indexed, which keeps that index small.
SAME_HASH = "substr(events.hash, 1, 6) = substr({0}, 1, 6) AND events.hash = {0}"


class Events:
    """Also the fold's `World`."""

    def __init__(self, query: Query) -> None:
        self.query = query

    def ranked(
        self, where: str, *args: Any, tail: str = "ORDER BY rank"
    ) -> list[tuple[bytes, Entry]]:
        rows = self.query(
            "SELECT rank, name, seq, hash, covered, body FROM events "
            f"CROSS JOIN tails ON tails.id = events.tail WHERE {where} {tail}",
            args,
        )
        return [
            (rank, Entry.of(name, seq, hash.hex(), bool(covered), json.loads(body)))
            for rank, name, seq, hash, covered, body in rows
        ]

    def where(self, where: str, *args: Any) -> list[Entry]:
        return [entry for _, entry in self.ranked(where, *args)]

    def of(self, subject: str, unsigned: bool = False) -> list[Entry]:
        """What the fold needs of a subject."""
        return self.where(f"subject = ? AND {FOLDED} AND covered >= ?", subject, not unsigned)

    def identities(self) -> Iterator[Entry]:
        return (entry for entry in self.where("identity") if entry.covered)

    def sees(self, entry: Entry, other: Entry) -> bool:
        if entry.tail == other.tail:
            return other.seq < entry.seq
        tail = "(SELECT id FROM tails WHERE name = ?)"
        cited = self.query(
            f"SELECT 1 FROM cites CROSS JOIN events ON {SAME_HASH.format('cites.hash')} "
            f"WHERE cites.tail = {tail} AND cites.seq <= ? "
            f"AND +events.tail = {tail} AND events.seq >= ? LIMIT 1",
            (entry.tail, entry.seq, other.tail, other.seq),
        )
        return any(cited)

    def born(self, decision: str) -> bool:
        moves = self.where("subject = ? AND kind = 'decision.transitioned' AND covered", decision)
        return any(map(is_birth, moves))
