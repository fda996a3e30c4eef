"""Remembers a check's results by the content of the files that it watches.

They are kept in an ignored folder of the project, where an agent's sandbox lets `mnema check run`
write them. They are disposable, and `mnema ci` never reads them.
"""

import json
import os
from contextlib import suppress
from hashlib import sha256

from mnema.sdk import Project, files, git, listing, places
from mnema_features.checks import running
from mnema_features.checks.declared import Check
from mnema_features.checks.running import Result

MAX_REMEMBERED = 20


class Memory:
    """The results of one check. `content` names what its files hold now."""

    def __init__(self, project: Project, check: Check) -> None:
        self._project, self._check = project, check
        self._folder = os.path.join(project.root, places.FOLDER, "locks", "checks")
        self._file = os.path.join(self._folder, _digest(check.command))
        self._files = _contents(project, check)
        self._results: dict[str, Result] = {}
        with suppress(OSError, ValueError, TypeError, AttributeError):
            stored = json.loads(files.read(self._file) or b"{}")
            self._results = {content: Result(*row) for content, row in stored.items()}

    @property
    def content(self) -> str:
        return _digest(sorted(self._files.items()))

    @property
    def result(self) -> Result | None:
        """How it ended when the files were as they are now, if it has run to its end on them."""
        found = self._results.get(self.content)
        return None if found and found.timed_out else found

    @property
    def seconds(self) -> float:
        """How long its last run took."""
        return next((result.seconds for result in reversed(self._results.values())), 0)

    @property
    def last_pass(self) -> float:
        """When it last passed, on any files."""
        return max((one.ended for one in self._results.values() if not one.failure), default=0)

    def run(self, timeout: float) -> Result:
        """Run the check, and remember how it ended."""
        result = running.run(self._check.argv, self._project.root, timeout)
        # It may leave files of its own. But the result is not for a file that changed meanwhile.
        if self._files.items() <= (after := _contents(self._project, self._check)).items():
            self._files = after
        self._results.pop(self.content, None)
        kept = dict([*self._results.items(), (self.content, result)][-MAX_REMEMBERED:])
        self._results = kept
        with suppress(OSError):
            files.replace(os.path.join(self._folder, ".gitignore"), b"*\n")
            files.replace(self._file, json.dumps(kept).encode(), mode=0o600)
        return result


def _contents(project: Project, check: Check) -> dict[str, str]:
    """Each watched file with git's mode and id for it, so that only changed ones are read."""
    root = project.root
    try:
        rows = (row.split("\t", 1) for row in git.fields(root, "ls-files", "-z", "--stage"))
        ids = {path: " ".join(about.split()[:2]) for about, path in rows}
        changed = list(check.watched(git.fields(root, "ls-files", "-zmo", "--exclude-standard")))
    except git.GitError:
        ids, changed = {}, list(check.watched(list(listing.walk(root, "."))))
    found = {path: ids[path] for path in check.watched(ids.keys() - changed)}
    present = [path for path in changed if os.path.isfile(os.path.join(root, path))]
    for path, id in zip(present, _hashed(root, present), strict=True):
        is_executable = os.stat(os.path.join(root, path)).st_mode & 0o100
        found[path] = f"{'100755' if is_executable else '100644'} {id}"
    return found


def _hashed(root: str, paths: list[str]) -> list[str]:
    with suppress(git.GitError):
        if paths and not any(char in path for path in paths for char in '\n"'):
            listed = os.fsencode("".join(f"{os.path.join(root, path)}\n" for path in paths))
            return git.run(root, "hash-object", "--stdin-paths", stdin=listed).decode().split()
    return [str(files.stamp(os.path.join(root, path))) for path in paths]


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:32]
