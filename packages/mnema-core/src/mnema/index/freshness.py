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


def survey(tree: str, earlier: bytes | None = None, ours: str = "") -> tuple[layout.Listing, bytes]:
    """A tree's listing, and what `unchanged` needs in order to vouch for it later.

    Given an `earlier` survey, tails other than `ours` keep the marks they had in it. If one has
    changed since, the next `unchanged` says so.
    """
    # The keys of sealed notes decide what can be read, too.
    now, seals = time.time_ns(), files.stamp(places.home("seals"))
    listing = layout.listing(tree, _settled(earlier, ours) if earlier else None)
    recent = [
        folder
        for folder, (_, _, _, changed, _) in listing[""].items()
        if now - changed < (TICK if changed % 10**9 else COARSE_TICK)
    ]
    return listing, marshal.dumps((seals, recent, listing), 2)


def unchanged(tree: str, surveyed: bytes | None) -> bool:
    if not surveyed:
        return False
    seals, recent, listing = marshal.loads(surveyed)
    try:
        for folder, inside in listing.items():
            path = f"{tree}/{folder}/" if folder else f"{tree}/"
            for name, mark in inside.items():
                if _stamp(os.lstat(path + name)) != mark[1:]:
                    return False
    except OSError:
        return False
    absent = (name for name in ("keys", "tails") if name not in listing[""])
    return (
        seals == files.stamp(places.home("seals"))
        and not any(os.path.lexists(f"{tree}/{name}") for name in absent)
        and all({*layout.names(f"{tree}/{each}")} == _held(listing, each) for each in recent)
    )


def _held(listing: layout.Listing, folder: str) -> set[str]:
    return {*listing.get(folder, ()), *(layout.tails(listing) if folder == "tails" else ())}


def _settled(surveyed: bytes, ours: str) -> layout.Listing:
    _, recent, listing = marshal.loads(surveyed)
    for folder in (*recent, f"tails/{ours}"):
        listing.pop(folder, None)
    return dict(listing)
