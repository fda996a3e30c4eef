"""How far the index has read a tail, and whether it may go on from there."""

import json
import marshal
import zlib
from typing import NamedTuple

from mnema.record import layout
from mnema.record.tail import Cursor, Place

# File name to the length that was read and its checksum. A checksum only decides whether to read
# again: whatever the index holds was verified when it was read.
Sums = dict[str, tuple[int, int]]


class ReadPosition(NamedTuple):
    """A tail's files as they were when last read, and where the reading stopped."""

    marks: layout.Folder
    sums: Sums
    cursor: Cursor

    @classmethod
    def load(cls, marks: bytes, sums: bytes, cursor: str) -> "ReadPosition":
        return cls(marshal.loads(marks), marshal.loads(sums), load_cursor(cursor))

    def holds(self, folder: str, marks: layout.Folder) -> bool:
        """Whether the files still begin with the bytes that were read."""
        last = self.cursor.entries.file
        before = {name for name in layout.segments(marks) if name <= last}
        if not self.cursor.size or not before <= self.sums.keys() <= marks.keys():
            return False
        for name, (length, sum) in self.sums.items():
            if marks[name] == self.marks[name]:
                continue
            if name not in (last, layout.CHECKPOINTS) and marks[name][1] != length:
                return False
            if _checksum(f"{folder}/{name}", 0, length, 0) != (sum, b"\n"):
                return False
        return True

    def advanced(self, folder: str, marks: layout.Folder, cursor: Cursor) -> "ReadPosition":
        last = cursor.entries.file
        lengths = {name: marks[name][1] for name in layout.segments(marks) if name < last}
        lengths[layout.PROOF] = marks[layout.PROOF][1]
        if cursor.size:
            lengths |= {place.file: place.offset for place in (cursor.entries, cursor.checkpoints)}
        sums = {}
        for name, length in lengths.items():
            start, sum = self.sums.get(name, (0, 0))
            sums[name] = length, _checksum(f"{folder}/{name}", start, length, sum)[0]
        return ReadPosition(marks, sums, cursor)


START = ReadPosition({}, {}, Cursor())


def load_cursor(stored: str) -> Cursor:
    size, head, last_checkpoint, name, entries, checkpoints = json.loads(stored)
    return Cursor(size, head, last_checkpoint, name, Place(*entries), Place(*checkpoints))


def _checksum(path: str, start: int, end: int, sum: int) -> tuple[int, bytes]:
    """The checksum carried over a span, and the span's last byte."""
    last = b""
    if start < end:
        with open(path, "rb") as file:
            file.seek(start)
            while block := file.read(min(1 << 18, end - file.tell())):
                sum, last = zlib.crc32(block, sum), block[-1:]
    return sum, last
