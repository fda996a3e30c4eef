"""A large first index, built on one core while another process verifies the tails.

Lines are taken at their word, and the result stands only if the verifier found the very same
events, all signed. On any doubt the caller rolls back and reads in the ordinary way.
"""

import json
import sqlite3
import subprocess
import sys
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import IO

from mnema.index.catchup import CatchUp
from mnema.index.read_position import START, load_cursor
from mnema.record import layout
from mnema.record.canonical import MAX_LINE
from mnema.record.entry import Entry
from mnema.record.folder import TreeFolder
from mnema.record.gaps import missing_keys
from mnema.record.naming import Naming
from mnema.record.tail import LINK, Cursor

Read = tuple[Entry, bytes]


def build(db: sqlite3.Connection, folder: TreeFolder) -> bool:
    """Build an empty index. False if the caller must roll back."""
    _spare_lookups()
    command = [sys.executable, "-P", "-m", __name__, folder.path]
    silent, piped = subprocess.DEVNULL, subprocess.PIPE
    try:
        with subprocess.Popen(command, stdin=silent, stdout=piped, stderr=silent) as other:
            assert other.stdout
            try:
                return ParallelBuild(db, folder, other.stdout).run()
            finally:
                other.kill()
    except sqlite3.OperationalError:
        raise
    except Exception:
        # Lines that nothing has checked can be of any shape.
        return False


def _spare_lookups() -> None:
    """sqlite3 searches long and in vain for an adapter, each time it binds one of these types."""
    for kind in (type(None), bool, bytes):
        sqlite3.adapters.setdefault((kind, sqlite3.PrepareProtocol), lambda same: same)


class ParallelBuild(CatchUp):
    """A first catch-up that takes its verification from another process."""

    def __init__(self, db: sqlite3.Connection, folder: TreeFolder, verdicts: IO[bytes]) -> None:
        super().__init__(db, folder, "")
        self.verdicts = verdicts

    def _read(self, tail: str, marks: layout.Folder) -> None:
        read = list(_skim(f"{self.folder.path}/tails/{tail}", tail, marks))
        self.added[tail] = [entry for entry, _ in read]
        self.bodies[tail] = [body for _, body in read]
        self._mark(tail, marks, START, Cursor(), (0, None, None))

    def _find_gaps(self, entries: list[Entry]) -> bool:
        if missing_keys(self.folder, self.added):
            raise ValueError("a tail's key is missing")
        return False

    def _naming(self, identities: list[Entry]) -> Naming:
        verdicts = json.load(self.verdicts)
        for tail, entries in self.added.items():
            cursor, found = verdicts[tail]
            if found != _digest(zip(entries, self.bodies[tail], strict=True)):
                raise ValueError(f"{tail} changed, or is not all signed")
            end = len(entries), entries[-1].hash, entries[0].at
            self._mark(tail, self.folder.tails[tail], START, load_cursor(cursor), end)
        return super()._naming(identities)


def _skim(path: str, tail: str, marks: layout.Folder) -> Iterator[Read]:
    parse, seq = json.JSONDecoder().raw_decode, 0
    for name in layout.segments(marks):
        with open(f"{path}/{name}", "rb") as file:
            while line := file.readline(MAX_LINE):
                body, _, link = line.removeprefix(b'{"event":').rpartition(LINK)
                yield Entry.of(tail, seq, link[:64].decode(), True, parse(body.decode())[0]), body
                seq += 1


def _digest(read: Iterable[Read]) -> str:
    sum = sha256()
    for entry, body in read:
        sum.update(b"%d%b%b\n" % (entry.covered, entry.hash.encode(), body))
    return sum.hexdigest()


def _verdicts(path: str) -> Iterator[tuple[str, tuple[str, str]]]:
    folder = TreeFolder(path, layout.listing(path))
    for tail in folder.tails:
        found = _digest(reader := folder.reader(tail))
        yield tail, (json.dumps(reader.cursor), found)


if __name__ == "__main__":
    print(json.dumps(dict(_verdicts(sys.argv[1]))))
