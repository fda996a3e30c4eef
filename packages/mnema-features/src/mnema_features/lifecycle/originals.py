"""Finds the bytes that a file had before mnema changed it, in a receipt or in git's history."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from mnema.sdk import MnemaError, Project, files, git
from mnema_features.hosts import receipts
from mnema_features.hosts.file_edit import FileEdit
from mnema_features.hosts.receipts import Receipt

MAX_COMMITS, GIT_SECONDS = 30, 10

Change = Callable[[bytes], bytes]


def restored(
    project: Project, edit: FileEdit, known: Sequence[Receipt], remove: Change, add: Change
) -> FileEdit:
    """An edit that removes what is ours, with the first bytes as its result where they are known.

    Removal alone cannot tell an empty list or a last line end of the person's from one that an
    install added. An old version is taken only if it differs from today's in nothing but that:
    installing into it and removing again must give what removing gives today.
    """
    if receipts.holds_ours(edit.after):
        return edit
    first = receipts.original(edit.before, known)
    if first != edit.before and remove(first or b"") == (first or b""):
        return edit._replace(after=first)
    with suppress(MnemaError, UnicodeDecodeError):
        for version in _committed(project, edit):
            if remove(version) == version:
                if remove(add(version)) == edit.after:
                    return edit._replace(after=version)
                break
    was_there = bool(known) and all(receipt.existed for receipt in known)
    if is_blank(edit.after) and not was_there and not os.path.islink(edit.path):
        return edit._replace(after=None)
    return edit


def is_blank(data: bytes | None) -> bool:
    return b"".join((data or b"").removeprefix(b"\xef\xbb\xbf").split()) in (b"", b"{}")


def _committed(project: Project, edit: FileEdit) -> Iterator[bytes]:
    """A file's committed versions, newest first, back to the commit that added it."""
    path = os.path.realpath(edit.path)
    if not project.git or not files.inside(path, top := project.git.top):
        return
    name, before = os.path.relpath(path, top).replace(os.sep, "/"), edit.before or b""
    has_crlf_only = 0 < before.count(b"\r\n") == before.count(b"\n")

    def version(commit: str) -> bytes:
        data = git.run(top, "cat-file", "blob", f"{commit}:{name}", timeout=GIT_SECONDS)
        # git may convert line ends as it checks a file out.
        return data.replace(b"\n", b"\r\n") if has_crlf_only and b"\r" not in data else data

    yield version("HEAD")
    listing = "rev-list", f"-{MAX_COMMITS}", "--first-parent", "--remove-empty", "HEAD", "--", name
    for commit in git.run(top, *listing, timeout=GIT_SECONDS).decode().split():
        yield version(f"{commit}^")
