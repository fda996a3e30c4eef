"""A compressed copy of each tail of a tree that git does not hold.

A search and replace over a repository reaches the private tree inside `.git`. It finds no words in
a copy, so the copy can put the tail back. Sealed notes stay sealed in it.
"""

import json
import os
import zlib
from collections.abc import Iterable

from mnema import files
from mnema.record import layout

FOLDER = "copies"

# The bytes of a tail's files and of its key, by their paths within the tree.
Copy = dict[str, bytes]


def keep(tree: str, listing: layout.Listing) -> None:
    """Copy the tails that changed, and drop the copies of those that are gone.

    `listing` must be that of files which have just been verified.
    """
    known, tails = _names(tree), layout.tails(listing)
    for tail, inside in tails.items():
        name = f"{tail}.{layout.size(inside)}.{files.checksum(str(inside))}"
        if name != known.get(tail) and layout.size(inside) >= _size(known.get(tail)):
            held = {path: files.read(f"{tree}/{path}") or b"" for path in _paths(tail, inside)}
            if (
                all(held.values())
                and _is_signed(held)
                and layout.folder(f"{tree}/tails/{tail}") == inside
            ):
                texts = json.dumps({path: data.decode("latin-1") for path, data in held.items()})
                packed = zlib.compress(texts.encode(), 1)
                files.replace(f"{tree}/{FOLDER}/{name}", packed, mode=0o600, sync=False)
                files.remove(f"{tree}/{FOLDER}/{known.get(tail)}")
    for tail in known.keys() - tails.keys():
        if not os.path.isdir(f"{tree}/tails/{tail}"):
            files.remove(f"{tree}/{FOLDER}/{known[tail]}")


def read(tree: str) -> dict[str, Copy]:
    """The copy of each tail that is still there. One that is damaged too is left out."""
    found = {}
    for tail, name in _names(tree).items():
        try:
            texts = json.loads(zlib.decompress(files.read(f"{tree}/{FOLDER}/{name}") or b""))
            if os.path.isdir(f"{tree}/tails/{tail}"):
                found[tail] = {path: texts[path].encode("latin-1") for path in _paths(tail, texts)}
        except (zlib.error, ValueError, KeyError):
            continue
    return found


def is_cut(tree: str, listing: layout.Listing) -> bool:
    """Whether a tail is shorter than its copy."""
    known, tails = _names(tree), layout.tails(listing)
    return any(layout.size(inside) < _size(known.get(tail)) for tail, inside in tails.items())


def restore(tree: str) -> list[str]:
    """Put back the files that differ from their copies, unless a tail has lines that its copy
    lacks. Returns their paths.
    """
    restored = []
    for copy in read(tree).values():
        now = {path: files.read(f"{tree}/{path}") or b"" for path in copy}
        if all(now[path].count(b'"tail":') <= copy[path].count(b'"tail":') for path in copy):
            for path in (path for path in copy if not now[path].startswith(copy[path])):
                files.replace(f"{tree}/{path}", copy[path])
                restored.append(f"{tree}/{path}")
    return restored


def _names(tree: str) -> dict[str, str]:
    """The name of each tail's largest copy: the tail's id, its size and a checksum of its marks."""
    return {
        name.partition(".")[0]: name for name in sorted(layout.names(f"{tree}/{FOLDER}"), key=_size)
    }


def _size(name: str | None) -> int:
    size = (name or "").partition(".")[2].partition(".")[0]
    return int(size) if size.isdecimal() else 0


def _is_signed(copy: Copy) -> bool:
    """Whether the last checkpoint covers the last line. Anything after it may yet be cut."""
    _, *segments, checkpoints, _ = copy.values()
    lines = sum(segment.count(b"\n") for segment in segments)
    whole = all(segment.endswith(b"\n") for segment in segments)
    return whole and checkpoints.endswith(b'"toSeq":%d}\n' % (lines - 1))


def _paths(tail: str, known: Iterable[str]) -> list[str]:
    names = [
        *filter(layout.is_segment, map(os.path.basename, known)),
        layout.CHECKPOINTS,
        layout.PROOF,
    ]
    return [f"keys/{tail[:64]}.pub", *(f"tails/{tail}/{name}" for name in names)]
