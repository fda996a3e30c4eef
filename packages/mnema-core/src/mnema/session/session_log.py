"""Which files each session touched, and what it was sent. Never a prompt or any output."""

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from mnema import files, places

KEPT = 100


class SessionLog(NamedTuple):
    """One session. `paths` has one entry for each change, and `sent` each item recalled."""

    host: str
    session: str
    at: float
    paths: list[str]
    sent: list[str]


def note(
    root: str, host: str, session: str, paths: Iterable[str], sent: Iterable[str] = ()
) -> None:
    file = os.path.join(_folder(root), files.checksum(f"{host} {session}"))
    lines = [
        *[f"{host} {session}"] * (not os.path.exists(file)),
        *paths,
        *(f"/{id}" for id in sent),
    ]
    data = "".join(" ".join(line.splitlines()) + "\n" for line in lines).encode("utf-8", "replace")
    with suppress(OSError):
        files.write(file, data, append=True, sync=False, mode=0o600)


def pages(root: str, most: int = KEPT) -> list[SessionLog]:
    """The newest first. Older ones than are kept are deleted on the way."""
    found = []
    with suppress(OSError):
        dated = sorted(
            ((e.stat().st_mtime, e.path) for e in os.scandir(_folder(root))), reverse=True
        )
        for at, file in dated[:most]:
            first, *lines = (files.read(file) or b"").decode("utf-8", "replace").split("\n")
            # No path from the root starts with a slash, so that marks an id.
            sent = [each[1:] for each in lines if each.startswith("/")]
            paths = [each for each in lines if each and not each.startswith("/")]
            found.append(SessionLog(*first.partition(" ")[::2], at, paths, sent))
        for _, file in dated[KEPT:]:
            os.unlink(file)
    return found


def _folder(root: str) -> str:
    return places.home("journal", files.slug(root))
