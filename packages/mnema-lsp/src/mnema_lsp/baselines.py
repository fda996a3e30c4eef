"""What a file held before the person's edits, which tells a new violation from an old one."""

import os
from contextlib import suppress

from mnema.plugin import Change
from mnema.sdk import MAX_KNOWN_TEXT, Project, files, git, places
from mnema_lsp import operations


class Baselines:
    """The open files as the last commit has them, so that saving makes no violation old.

    A file that git does not keep has its text from when it was opened.
    """

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Change]] = {}

    def change(self, project: Project, uri: str, path: str, text: str) -> Change:
        """The change that an open file's text makes. Its `path` counts from the root."""
        stamp = project.root, project.git and places.head(project.git)
        if uri not in self._kept or self._kept[uri][0] != stamp:
            self._kept[uri] = stamp, _read(project, path, text)
        return self._kept[uri][1]._replace(new=text)

    def forget(self, uri: str) -> None:
        self._kept.pop(uri, None)


def _read(project: Project, path: str, text: str) -> Change:
    if project.git:
        change = operations.since_head(project, path, text)
        if not (change.is_new and _is_ignored(project, path)):
            return change
    whole = os.path.join(project.root, path)
    held = files.read_text(whole, MAX_KNOWN_TEXT)
    return Change(path, held, cwd=project.root, is_new=not os.path.lexists(whole))


def _is_ignored(project: Project, path: str) -> bool:
    with suppress(git.GitError):
        return bool(git.fields(project.root, "ls-files", "-zoi", "--exclude-standard", "--", path))
    return False
