"""Reads and changes files under a base folder: never through a link, and never over a file."""

import os
import stat
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Self

from mnema.sdk import MnemaError, files
from mnema_stacks.limits import MAX_ARCHIVE_BYTES

NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | files.BINARY
# Windows marks a junction so, and Python takes one for a folder.
JUNCTION = 0xA0000003


def join(base: str, path: str) -> str:
    return os.path.normpath(os.path.join(base, path))


def blocking(base: str, path: str) -> str | None:
    """The first link or file where a folder on the way to a path should be."""
    parts = path.split("/")
    for folder in filter(None, ("/".join(parts[:end]) for end in range(1, len(parts)))):
        if not os.path.lexists(whole := join(base, folder)):
            return None
        about = os.lstat(whole)
        if not stat.S_ISDIR(about.st_mode) or getattr(about, "st_reparse_tag", 0) == JUNCTION:
            return folder
    return None


def exists(base: str, path: str) -> bool:
    return os.path.lexists(join(base, path))


def read(base: str, path: str) -> bytes | None:
    """The bytes of a plain file. None for anything else, or for one larger than any of ours."""
    if blocking(base, path) or not exists(base, path):
        return None
    about = os.lstat(whole := join(base, path))
    is_fit = stat.S_ISREG(about.st_mode) and about.st_size <= MAX_ARCHIVE_BYTES
    return files.read(whole) if is_fit else None


def same_content(found: bytes | None, written: bytes | None) -> bool:
    """Whether a file is as it was written, but for line ends that git may have converted."""
    if found is None or written is None or b"\0" in written:
        return found is not None and found == written
    return found.replace(b"\r\n", b"\n") == written.replace(b"\r\n", b"\n")


class Changes:
    """Changes to files, which are all undone if the `with` block raises."""

    def __init__(self) -> None:
        self._undo: list[Callable[[], object]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if not error:
            return
        left = []
        for undo in reversed(self._undo):
            try:
                undo()
            except OSError as failure:
                left.append(str(failure.filename or "a file"))
        if isinstance(error, OSError) or (left and isinstance(error, MnemaError)):
            outcome = f"{', '.join(left)} could not be put back" if left else "nothing was changed"
            raise MnemaError(f"{error}; {outcome}, so mend that and try again") from None

    def create(self, base: str, path: str, data: bytes) -> None:
        """Write a new file, which is never executable."""
        self._require_plain_folders(base, path)
        self._make_folder(os.path.dirname(whole := join(base, path)))
        with open(os.open(whole, NEW_FILE, 0o644), "wb") as file:
            self._undo.append(partial(files.remove, whole))
            file.write(data)

    def delete(self, base: str, path: str, keep: Collection[str] = ()) -> None:
        """Delete a file if it is there, and the folders that this empties, but those to `keep`."""
        self._require_plain_folders(base, path)
        if not os.path.lexists(whole := join(base, path)):
            return
        if (data := read(base, path)) is None:
            raise MnemaError(f"{whole} is not a file that mnema wrote; move it away")
        mode = stat.S_IMODE(os.lstat(whole).st_mode)
        files.remove(whole)
        self._undo.append(partial(files.write, whole, data, mode=mode))
        with suppress(OSError):
            while (path := path.rpartition("/")[0]) and path not in keep:
                os.rmdir(join(base, path))

    def put(self, base: str, path: str, data: bytes) -> None:
        """Write one of mnema's own files, such as a receipt, in place of the one that is there."""
        if read(base, path) != data:
            self.delete(base, path, keep=[path.rpartition("/")[0]])
            self.create(base, path, data)

    def _make_folder(self, folder: str) -> None:
        if not os.path.isdir(folder):
            self._make_folder(os.path.dirname(folder))
            os.mkdir(folder, 0o755)
            self._undo.append(partial(_remove_if_empty, folder))

    @staticmethod
    def _require_plain_folders(base: str, path: str) -> None:
        if folder := blocking(base, path):
            raise MnemaError(f"{join(base, folder)} is a link or a file; put a folder in its place")


def _remove_if_empty(folder: str) -> None:
    with suppress(OSError):
        os.rmdir(folder)
