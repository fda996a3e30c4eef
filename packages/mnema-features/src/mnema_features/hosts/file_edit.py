"""A planned change to one file."""

import contextlib
import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from mnema.sdk import MnemaError, files, places


class FileEdit(NamedTuple):
    """A file's bytes before and after a change. None stands for a file that does not exist."""

    path: str
    before: bytes | None
    after: bytes | None

    @property
    def changes(self) -> bool:
        return self.before != self.after

    def apply(self, keep: Collection[str] = ()) -> None:
        """Write the file, or remove it and the folders that this empties, but those to `keep`."""
        # A settings file kept in a dotfiles repository stays a link to it.
        path = os.path.realpath(self.path)
        try:
            if self.after is not None:
                files.replace(path, self.after)
                return
            files.remove(path)
        except OSError as error:
            message = f"cannot write {path}: {error.strerror}; mend that and try again"
            raise MnemaError(message) from None
        with contextlib.suppress(OSError):
            # As spelt, so that the folder which a link leads to stays.
            for folder in places.upward(os.path.dirname(self.path)):
                if folder in keep:
                    break
                os.rmdir(folder)


def add_lines(path: str, lines: Sequence[str]) -> FileEdit:
    """The change that appends the lines a file lacks."""
    before = files.read(path)
    return FileEdit(path, before, with_lines(before or b"", lines) or before)


def with_lines(content: bytes, lines: Sequence[str]) -> bytes:
    """A file's bytes, followed by the lines that they lack."""
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    missing = [line for line in map(os.fsencode, lines) if line not in content.splitlines()]
    gap = newline if missing and content and not content.endswith(b"\n") else b""
    return content + gap + b"".join(line + newline for line in missing)
