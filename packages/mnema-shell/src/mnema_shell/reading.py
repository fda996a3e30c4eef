"""The results of reading a command, and the streams that flow between its parts."""

from collections.abc import Callable
from typing import NamedTuple

# Stands for text that only running would tell. No real argument or path can hold it.
UNKNOWN = "\0"

# What flows down a pipe. Most of it is never needed, and some of it takes a walk of the disk.
Stream = Callable[[], str]


def constant(text: str) -> Stream:
    """A stream that holds exactly this text."""
    return lambda: text


EMPTY_STREAM, UNKNOWN_STREAM = constant(""), constant(UNKNOWN)


class Run(NamedTuple):
    """One simple command.

    `words` are its arguments, with `$_` for an unknown expansion. After a `cd` to an unknown
    place, `cwd` is the folder the whole command started in. `started_by` is the wrapper that runs
    it, such as `uv run`, if there is one. `typed` is the program as the command spells it.
    """

    program: str
    words: tuple[str, ...]
    cwd: str
    stdin: Stream = UNKNOWN_STREAM
    started_by: "Run | None" = None
    typed: str = ""


class Write(NamedTuple):
    """A change that the program `by` makes on disk.

    `path` is absolute, and is written, created, removed or moved; with `tree`, so is all under it.
    """

    path: str
    tree: bool
    by: str


class Reading(NamedTuple):
    """Everything that a command was found to run and write."""

    runs: list[Run]
    writes: list[Write]
