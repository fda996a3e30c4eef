"""Which of a host's files git sees, and keeping the local ones out of its sight."""

import os
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from mnema.sdk import Project, files, git, places, text
from mnema_features.hosts.file_edit import FileEdit, add_lines


class Pattern(NamedTuple):
    """The line of an ignore file that has the last word on a path."""

    file: str
    line: str
    text: str


class Unshared(NamedTuple):
    """A file that teammates need and git ignores: what is wrong, and the fix."""

    problem: str
    fix: str

    @property
    def note(self) -> str:
        return f"{self.problem}; {self.fix}"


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


def unshared(project: Project, paths: Sequence[str]) -> list[Unshared]:
    """Those of some files for the team that git ignores and does not track."""
    if not project.git or project.is_private:
        return []
    found = []
    for path, pattern in _patterns(project.git, [*_from_top(project.git, paths)]).items():
        if not pattern.text.startswith("!"):
            rule = f"{pattern.file}:{pattern.line} has {text.line(pattern.text, 80)}"
            problem = f"git ignores {path}, so teammates will not get it ({rule})"
            fix = f"narrow that line, or run: git add -f {shlex.quote(f':/{path}')}"
            found.append(Unshared(problem, fix))
    return found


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
