"""Bounded looks at the disk, as the command so far would leave its folders."""

import os
from collections.abc import Iterator

from mnema_shell.budget import Budget
from mnema_shell.reading import UNKNOWN

LONGEST_PATH = 4096


def locate(cwd: str, word: str) -> str:
    """The absolute path a word names, without its `.` steps. `..` stays, as links may be in it."""
    if not word or word.startswith(UNKNOWN):
        return UNKNOWN
    steps = os.path.join(cwd, word).replace(os.sep, "/").split("/")
    rest = (step for step in steps[1:] if step not in ("", "."))
    return steps[0] + os.sep + os.sep.join(rest)


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text or "]" in text.partition("[")[2]


def fits(name: str, pattern: str) -> bool:
    from fnmatch import fnmatchcase

    return len(pattern) <= LONGEST_PATH and fnmatchcase(name, pattern.replace("[^", "[!"))


def repository(cwd: str) -> str:
    """The top of the git work tree that holds a folder."""
    while UNKNOWN not in cwd and len(cwd) <= LONGEST_PATH:
        if os.path.exists(os.path.join(cwd, ".git")):
            return cwd
        if cwd == (cwd := os.path.dirname(cwd)):
            break
    return UNKNOWN


class Disk:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.folders: dict[str, bool] = {}

    def is_folder(self, path: str) -> bool:
        known = self.folders.get(path)
        return os.path.isdir(path) if known is None else known

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        """Each name in a folder, and whether it is itself a folder rather than a link or file."""
        found = []
        self.budget.spend("folder entries")
        try:
            with os.scandir(folder) as listing:
                for entry in listing:
                    self.budget.spend("folder entries")
                    found.append((entry.name, entry.is_dir(follow_symlinks=False)))
        except (OSError, ValueError):
            pass
        return sorted(found)

    def files(self, folder: str) -> Iterator[str]:
        pending = [folder]
        while pending:
            parent = pending.pop()
            for name, is_folder in self.entries(parent):
                if not is_folder:
                    yield os.path.join(parent, name)
                elif name != ".git":
                    pending.append(os.path.join(parent, name))

    def glob(self, cwd: str, pattern: str) -> list[str]:
        """The matches, spelled as the pattern is. The `glob` module cannot be given a limit."""
        if len(pattern) > LONGEST_PATH:
            return []
        found = [""]
        for step in pattern.split("/"):
            self.budget.spend("folder entries", len(found))
            if is_glob(step):
                found = [
                    f"{parent}{name}/"
                    for parent in found
                    for name, _ in self.entries(os.path.join(cwd, parent))
                    if (name[0] != "." or step[0] == ".") and fits(name, step)
                ]
            else:
                found = [f"{parent}{step}/" for parent in found]
        return [path[:-1] for path in found if os.path.lexists(os.path.join(cwd, path[:-1]))]
