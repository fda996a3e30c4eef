"""Rebuilds a tail from every line that any version of it has held. No I/O.

Hashes and signatures say where each line belongs, so conflict markers, gaps, reverts and
reformatting all come down to finding the longest signed chain in the pile.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from mnema.record import canonical, hashes, keys
from mnema.record.layout import CHECKPOINTS, PROOF, is_segment
from mnema.record.tail import entry_line, message_of
from mnema.record.verify import canonical_lines

# A file's name, and the bytes that it once held.
Version = tuple[str, bytes]


class Line(NamedTuple):
    """An entry's stored line, with its file, its position and its event's bytes."""

    file: str
    raw: bytes
    seq: int
    prev: str | None
    body: bytes


class Salvage(NamedTuple):
    """A rebuilt tail's files. `lost` counts the sound current lines that have no place in them."""

    files: dict[str, bytes]
    lost: int


def salvage(
    tail: str, key: bytes, current: Iterable[Version], past: Iterable[Version], unsigned: bool
) -> Salvage:
    """Rebuild a tail. With `unsigned`, lines that follow the last checkpoint are kept too."""
    pile = Pile(tail, key)
    pile.add(current)
    present = {line.raw for line in pile.entries.values()} | set(pile.checkpoints)
    pile.add(past)
    if not pile.proof:
        return Salvage({}, len(present))
    checkpoints, head = pile.longest()
    following = {line.prev: hash for hash, line in pile.entries.items() if line.raw in present}
    while unsigned and head in following:
        head = following[head]
    lines = [(line.file, line.raw) for line in pile.span(head, 0)]
    lines += [(CHECKPOINTS, raw) for raw in checkpoints]
    made: dict[str, list[bytes]] = {PROOF: [pile.proof]}
    for file, raw in lines:
        made.setdefault(file, []).append(raw)
    content = {file: b"\n".join(raws) + b"\n" for file, raws in made.items()}
    return Salvage(content, len(present - {raw for _, raw in lines}))


class Chain(NamedTuple):
    """A run of checkpoints: the entries it covers, its last line, and the digest before that."""

    size: int
    head: str | None
    raw: bytes
    prev: str | None


class Pile:
    """Every sound line found in any version of one tail."""

    def __init__(self, tail: str, key: bytes) -> None:
        self.tail, self.key = tail, key
        self.proof, self.name = b"", None
        self.entries: dict[str, Line] = {}
        self.checkpoints: dict[bytes, dict[str, Any]] = {}
        self._seen: set[bytes] = set()

    def add(self, versions: Iterable[Version]) -> None:
        """Take in the sound lines of some versions, and pass over the rest."""
        for file, data in versions:
            for raw in _lines(data):
                if raw not in self._seen:
                    self._seen.add(raw)
                    with suppress(ValueError, KeyError, TypeError, AttributeError):
                        self._add(file, raw, canonical.loads(raw))

    def longest(self) -> tuple[list[bytes], str | None]:
        """The checkpoints that reach furthest, and the hash of the last entry they cover."""
        ends: dict[int, list[str]] = {}
        for hash, line in self.entries.items():
            ends.setdefault(line.seq, []).append(hash)
        # Keyed by the digest of the chain's last checkpoint.
        reached: dict[str | None, Chain] = {None: Chain(size=0, head=None, raw=b"", prev=None)}
        for raw, signed in sorted(self.checkpoints.items(), key=lambda pair: pair[1]["fromSeq"]):
            before = reached.get(signed["prev"])
            misnamed = self.name and signed.get("record") != self.name
            if not before or before.size != signed["fromSeq"] or misnamed:
                continue
            for end in ends.get(signed["toSeq"], ()):
                span, root = self.span(end, before.size), hashes.EMPTY_ROOT
                for line in span:
                    root = hashes.extend_root(root, line.body)
                if span[0].prev == before.head and root.hex() == signed["contentRoot"]:
                    longer = Chain(size=signed["toSeq"] + 1, head=end, raw=raw, prev=signed["prev"])
                    reached[hashes.digest(message_of(raw))] = longer
        best = max(reached, key=lambda digest: reached[digest].size)
        head, chain = reached[best].head, []
        while best:
            chain.append(reached[best].raw)
            best = reached[best].prev
        return chain[::-1], head

    def span(self, head: str | None, first: int) -> list[Line]:
        """The entries from seq `first` up to `head`, as far back as the pile holds them."""
        span = []
        while head in self.entries and head and self.entries[head].seq >= first:
            span.append(self.entries[head])
            head = span[-1].prev
        return span[::-1]

    def _add(self, file: str, raw: bytes, value: Any) -> None:
        if is_segment(file):
            body = canonical.dumps(value["event"])
            seq, prev = value["link"]["seq"], value["link"]["prev"]
            hash = hashes.entry(body, self.tail, seq, prev)
            if raw == entry_line(body, hash, self.tail, seq, prev):
                self.entries[hash] = Line(file, raw, seq, prev, body)
        elif value["tail"] == self.tail and keys.verifies(self.key, message_of(raw), value["sig"]):
            if file == CHECKPOINTS and {"fromSeq", "toSeq", "prev", "contentRoot"} <= value.keys():
                self.checkpoints[raw] = value
            elif file == PROOF and not self.proof:
                self.proof, self.name = raw, value.get("record")


def _lines(data: bytes) -> Iterator[bytes]:
    try:
        yield from canonical_lines(data).split(b"\n")
    except ValueError:
        for line in data.split(b"\n"):
            with suppress(ValueError):
                yield canonical_lines(line).rstrip(b"\n")
