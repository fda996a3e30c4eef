"""What a file held before the person's edits, which tells a new violation from an old one."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from mnema.plugin import Change
from mnema.sdk import MAX_KNOWN_TEXT, files, git, places
from mnema_lsp import operations

# A file that the commit lacks may turn out to be one that was renamed, or cease to.
NEW_FILE_KEPT_FOR_SECONDS = 2.0
NEVER = float("inf")


class Baseline(NamedTuple):
    """A file in each commit that it builds on. With no `stamp`, it is as it was opened."""

    changes: list[Change]
    stamp: object = None
    expires: float = NEVER


class Baselines:
    """The open files as the last commit has them, so that saving makes no violation old.

    A file that git does not keep has its text from when it was opened.
    """

    def __init__(self) -> None:
        self._kept: dict[str, Baseline] = {}

    def changes(self, uri: str, path: str, text: str) -> list[Change]:
        """The change that an open file's text makes. During a merge, one from each side."""
        real = os.path.realpath(path)
        checkout, kept = places.checkout(os.path.dirname(real)), self._kept.get(uri)
        is_current = kept and kept.stamp in (None, checkout and _stamp(checkout))
        if not (kept and is_current and time.monotonic() < kept.expires):
            kept = self._kept[uri] = (checkout and _committed(checkout, real, text)) or _saved(real)
        return [change._replace(path=path, new=text) for change in kept.changes]

    def forget(self, uri: str) -> None:
        self._kept.pop(uri, None)


def _committed(checkout: places.Checkout, real: str, text: str) -> Baseline | None:
    """None for a file that git ignores."""
    stamp, path = _stamp(checkout), os.path.relpath(real, checkout.top).replace(os.sep, "/")
    sides = ["HEAD", "MERGE_HEAD"] if _merge(checkout) else ["HEAD"]
    changes = [operations.since_commit(checkout.top, side, path, text) for side in sides]
    if not changes[0].is_new:
        return Baseline(changes, stamp)
    with suppress(git.GitError):
        if git.fields(checkout.top, "ls-files", "-zoi", "--exclude-standard", "--", path):
            return None
    return Baseline(changes, stamp, time.monotonic() + NEW_FILE_KEPT_FOR_SECONDS)


def _saved(path: str) -> Baseline:
    held = files.read_text(path, MAX_KNOWN_TEXT)
    return Baseline([Change(path, held, is_new=not os.path.lexists(path))])


def _stamp(checkout: places.Checkout) -> object:
    return places.head(checkout), _merge(checkout)


def _merge(checkout: places.Checkout) -> files.Stamp | None:
    return files.stamp(os.path.join(checkout.own, "MERGE_HEAD"))
