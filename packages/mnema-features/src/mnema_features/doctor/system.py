"""The doctor's checks of the system: git, and the length of paths on Windows."""

import glob
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from mnema.sdk import Project, git, text
from mnema.sdk.checks import Finding

# Windows allows 260 characters, with the NUL that ends them.
MAX_PATH = 259
# The longest paths within a tree: `/tails/TAIL/checkpoints.jsonl`, and the draft of a tail's copy.
LONGEST_SHARED, LONGEST_PRIVATE = 122, 141
# That of a stamp which is kept in its tail: `/tails/TAIL/witness/DIGEST.sigstore.json`.
LONGEST_STAMP = 191
LONG_PATHS_KEY = r"SYSTEM\CurrentControlSet\Control\FileSystem"

warning = partial(Finding, "warn", about="machine")


def git_works(project: Project) -> Iterator[Finding]:
    """Warn if git is missing or too old, or will not work in the project's repository."""
    if not project.git:
        return
    try:
        git.require_version(project.root)
        git.run(project.root, "rev-parse", "--git-dir")
    except git.GitError as error:
        fix = "see that `git status` works here, with git {}.{} or later".format(*git.OLDEST)
        yield warning(text.line(str(error), 400), fix, code="git")


def path_lengths(project: Project) -> Iterator[Finding]:
    """Warn if the record's paths can pass what Windows, or git on Windows, allows by default."""
    if sys.platform != "win32" or not project.exists:
        return
    shared = longest_path(project.paths["public"], LONGEST_SHARED)
    longest = max(shared, longest_path(project.paths["private"], LONGEST_PRIVATE))
    message = f"the record's paths reach {longest} characters here, and {{}} allows {MAX_PATH}"
    move = "or move the project to a shorter path"
    if longest > MAX_PATH and not _windows_allows_long_paths():
        fix = rf"set LongPathsEnabled to 1 in HKLM\{LONG_PATHS_KEY}, {move}"
        yield warning(message.format("Windows"), fix, code="path-length")
    elif shared > MAX_PATH and project.git and not _git_allows_long_paths(project.root):
        fix = f"run `git config core.longpaths true`, {move}"
        yield warning(message.format("git"), fix, code="path-length")


def longest_path(tree: str, without_stamps: int) -> int:
    """How many characters the longest path in a tree can have."""
    has_stamps = any(glob.iglob("tails/*/witness", root_dir=tree))
    return len(tree) + (LONGEST_STAMP if has_stamps else without_stamps)


def _windows_allows_long_paths() -> bool:
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, LONG_PATHS_KEY) as key:
            return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
    return False


def _git_allows_long_paths(root: str) -> bool:
    with suppress(git.GitError):
        return git.run(root, "config", "--type=bool", "core.longpaths").strip() == b"true"
    return False
