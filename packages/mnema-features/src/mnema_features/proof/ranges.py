"""A tail as its checkpoints divide it. A range is signed whole, so it can only be shown whole."""

from io import BytesIO
from typing import NamedTuple

from mnema.record import canonical
from mnema.record.entry import Entry
from mnema.record.layout import CHECKPOINTS, PROOF
from mnema.record.naming import TailEnd
from mnema.record.tail import TailReader, entry_line


class Range(NamedTuple):
    """A checkpoint's line, the record that it names, and the lines and entries that it signs."""

    checkpoint: bytes
    record: str | None
    lines: list[bytes]
    entries: list[Entry]


class SignedTail(NamedTuple):
    """A tail's proof, and its first ranges or all of them."""

    id: str
    proof: bytes
    ranges: list[Range]

    @property
    def entries(self) -> list[Entry]:
        return [entry for signed in self.ranges for entry in signed.entries]

    @property
    def end(self) -> TailEnd:
        last = self.ranges[-1].entries[-1]
        return TailEnd(self.ranges[-1].record, last.seq + 1, last.hash)

    def through(self, seq: int) -> "SignedTail":
        """The tail up to the end of the range that holds an entry."""
        return self._replace(ranges=[one for one in self.ranges if one.entries[0].seq <= seq])


def verified(tail: str, key: bytes, files: dict[str, bytes]) -> SignedTail:
    """The signed part of a tail, given its files by name. Raises BreakError at a break."""
    reader = TailReader(tail, key, files, lambda name: BytesIO(files[name]), every_signature=True)
    entries, lines, previous = list[Entry](), list[bytes](), None
    for entry, body in reader:
        entries.append(entry)
        lines.append(entry_line(body, entry.hash, tail, entry.seq, previous))
        previous = entry.hash
    ranges = []
    checkpoints = [line for line in files.get(CHECKPOINTS, b"").split(b"\n") if line]
    for checkpoint in checkpoints[: reader.checkpoints]:
        fields = canonical.loads(checkpoint)
        span = slice(fields["fromSeq"], fields["toSeq"] + 1)
        ranges.append(Range(checkpoint, fields.get("record"), lines[span], entries[span]))
    return SignedTail(tail, files[PROOF].removesuffix(b"\n"), ranges)
