"""How the text of a file differs between two versions."""

from difflib import unified_diff
from typing import Literal

from attrs import frozen

from mnema_stacks.stacks import Stack

# Comparing lines can take time that grows with the square of their number.
MAX_LINES = 3_000


@frozen
class Difference:
    """`lines` are a unified diff, or one line that says why there is none."""

    path: str
    change: Literal["added", "changed", "removed"]
    lines: list[str]


def between(old: Stack, new: Stack) -> list[Difference]:
    """The differences in the files that mnema has a use for."""
    paths = sorted({*old.files, *new.files})
    changed = (path for path in paths if old.files.get(path) != new.files.get(path))
    return [of_file(path, old.files.get(path), new.files.get(path)) for path in changed]


def of_file(path: str, old: bytes | None, new: bytes | None) -> Difference:
    if new is None:
        return Difference(path, "removed", [])
    return Difference(path, "added" if old is None else "changed", _lines(old or b"", new))


def _lines(old: bytes, new: bytes) -> list[str]:
    if b"\0" in old or b"\0" in new:
        return ["(It is not text.)"]
    before, after = (
        [line.decode("utf-8", "backslashreplace") for line in data.splitlines()]
        for data in (old, new)
    )
    if max(len(before), len(after)) > MAX_LINES:
        return [f"(It has over {MAX_LINES:,} lines, so read it in the source.)"]
    if before == after:
        return ["(Only its line ends differ.)"] if after else []
    return list(unified_diff(before, after, lineterm="", n=2))[2:]
