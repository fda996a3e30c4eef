"""Whether a tree's files are still as they were listed, at the cost of one stat for each.

A folder's own stamp changes when a name is added or removed, so folders need not be read again.
The exception is one that changed just before it was listed: the clock may not have ticked since.
"""

import marshal
import os
import time
from operator import attrgetter

from mnema import files, places
from mnema.record import layout

TICK, COARSE_TICK = 30_000_000, 3_000_000_000

_stamp = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")


def survey(tree: str) -> tuple[layout.Listing, bytes]:
    """A tree's listing, and what `unchanged` needs in order to vouch for it later."""
    # The keys of sealed notes decide what can be read, too.
    now, seals = time.time_ns(), files.stamp(places.home("seals"))
    listing = layout.listing(tree)
    marks = {
        f"{folder}/{name}".lstrip("/"): mark[1:]
        for folder, inside in listing.items()
        for name, mark in inside.items()
    }
    recent = {
        folder: [*listing.get(folder, ()), *(layout.tails(listing) if folder == "tails" else ())]
        for folder, (*_, changed, _) in listing[""].items()
        if now - changed < (TICK if changed % 10**9 else COARSE_TICK)
    }
    absent = [name for name in ("keys", "tails") if name not in marks]
    return listing, marshal.dumps(
        (seals, absent, recent, "\0".join(marks), _packed([*marks.values()]))
    )


def unchanged(tree: str, surveyed: bytes | None) -> bool:
    if not surveyed:
        return False
    seals, absent, recent, names, stamps = marshal.loads(surveyed)
    try:
        now = [_stamp(os.lstat(f"{tree}/{name}")) for name in names.split("\0") if name]
    except OSError:
        return False
    return (
        _packed(now) == stamps
        and seals == files.stamp(places.home("seals"))
        and not any(os.path.lexists(f"{tree}/{name}") for name in absent)
        and all({*layout.names(f"{tree}/{folder}")} == {*held} for folder, held in recent.items())
    )


def _packed(stamps: list[files.Stamp]) -> bytes:
    # Version 2 writes no back-references, so equal values give equal bytes.
    return marshal.dumps(stamps, 2)
