"""A planned change to one file."""

import contextlib
import os
from collections.abc import Sequence
from typing import NamedTuple

from mnema import files
from mnema.errors import MnemaError


class FileEdit(NamedTuple):
    """None stands for a file that does not exist."""

    path: str
    before: bytes | None
    after: bytes | None

    def apply(self) -> None:
        # A settings file kept in a dotfiles repository stays a link to it.
        path = os.path.realpath(self.path)
        try:
            if self.after is not None:
                files.replace(path, self.after)
                return
            files.remove(path)
        except OSError as error:
            raise MnemaError(
                f"cannot write {path}: {error.strerror}; mend that and try again"
            ) from None
        with contextlib.suppress(OSError):
            os.removedirs(os.path.dirname(path))


def add_lines(path: str, lines: Sequence[str]) -> FileEdit:
    """Append the lines that a file lacks."""
    before = files.read(path)
    held = before or b""
    end = b"\r\n" if b"\r\n" in held else b"\n"
    missing = [line for line in map(os.fsencode, lines) if line not in held.splitlines()]
    if not missing:
        return FileEdit(path, before, before)
    gap = end if held and not held.endswith(b"\n") else b""
    return FileEdit(path, before, held + gap + b"".join(line + end for line in missing))
