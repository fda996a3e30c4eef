"""Which of a host's files git sees, and keeping the local ones out of its sight."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from mnema.sdk import files, git, places
from mnema_features.hosts.file_edit import FileEdit, add_lines


class Pattern(NamedTuple):
    """The line of an ignore file that has the last word on a path."""

    file: str
    line: str
    text: str


def exclude_file(checkout: places.Checkout) -> str:
    """The ignore file that belongs to this clone alone."""
    return os.path.join(checkout.common, "info", "exclude")


def exclude(checkout: places.Checkout, paths: Sequence[str]) -> FileEdit:
    """The change that hides some files, given by their absolute paths, in this clone."""
    escaped = (re.sub(r"[\\*?\[]", r"\\\g<0>", path) for path in _from_top(checkout, paths))
    return add_lines(exclude_file(checkout), sorted(f"/{path}" for path in escaped))


def cannot_be_hidden(checkout: places.Checkout, paths: Sequence[str]) -> list[str]:
    """Those of some files that git tracks, or that a `.gitignore` brings back with `!`."""
    if not (inside := _from_top(checkout, paths)):
        return []
    tracked = git.fields(checkout.top, "ls-files", "-z", "--", *inside)
    patterns = _patterns(checkout, [*inside]).items()
    shown = [path for path, pattern in patterns if pattern.text.startswith("!")]
    return [inside[path] for path in inside if path in (*tracked, *shown)]


def ignored(checkout: places.Checkout, paths: Sequence[str]) -> dict[str, Pattern]:
    """Those of some files that git ignores and does not track, each with the line that says so."""
    inside = _from_top(checkout, paths)
    patterns = _patterns(checkout, [*inside]).items()
    return {inside[path]: pattern for path, pattern in patterns if not pattern.text.startswith("!")}


def _from_top(checkout: places.Checkout, paths: Sequence[str]) -> dict[str, str]:
    """The paths that lead into the checkout, by how git spells where they lead."""
    real = {os.path.realpath(path): path for path in paths}
    return {
        os.path.relpath(target, checkout.top).replace(os.sep, "/"): path
        for target, path in real.items()
        if files.inside(target, checkout.top)
    }


def _patterns(checkout: places.Checkout, paths: Sequence[str]) -> dict[str, Pattern]:
    # The "./" keeps a name that begins with a colon from being read as a pathspec's magic.
    asked = b"".join(os.fsencode(f"./{path}\0") for path in paths)
    command = "--no-literal-pathspecs", "check-ignore", "-vz", "--stdin"
    try:
        said = os.fsdecode(git.run(checkout.top, *command, stdin=asked)).split("\0")
    except git.GitError:  # It also fails where no line matches.
        return {}
    rows = (said[at : at + 4] for at in range(0, len(said) - 1, 4))
    return {path.removeprefix("./"): Pattern(file, line, text) for file, line, text, path in rows}
