"""What reading a command finds."""

from collections.abc import Callable
from typing import NamedTuple

# Stands for text that only running would tell. No real argument or path can hold it.
UNKNOWN = "\0"

# What flows down a pipe. Most of it is never needed, and some of it takes a walk of the disk.
Stream = Callable[[], str]


def unknown() -> str:
    return UNKNOWN


class Run(NamedTuple):
    """One simple command.

    `words` are its arguments, with `$_` for an unknown expansion. After a `cd` to an unknown
    place, `cwd` is the folder the whole command started in.
    """

    program: str
    words: tuple[str, ...]
    cwd: str


class Write(NamedTuple):
    """An absolute path that is written, created, removed or moved; with `tree`, all under it."""

    path: str
    tree: bool
    by: str


class Reading(NamedTuple):
    runs: list[Run]
    writes: list[Write]
