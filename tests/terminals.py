"""Runs `mnema` in this process, on a real pseudo-terminal."""

import contextlib
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from mnema import cli


def at_terminal(clone, *args, code=0, typed="", size=(80, 500), env=None):
    """What a command prints at a terminal of some columns and rows, with LF ends."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    variables = {"TERM": "xterm", "COLUMNS": str(size[0]), "LINES": str(size[1]), "NO_COLOR": ""}
    variables |= {"MNEMA_DEBUG": "1", **clone.person.env, **(env or {})}
    with ThreadPoolExecutor(1) as pool:
        printed = pool.submit(_drain, ours)
        with (
            open(theirs, "w", encoding="utf-8") as out,
            open(os.dup(theirs), encoding="utf-8") as given,
            mock.patch.dict(os.environ, variables),
            mock.patch.multiple(sys, stdin=given, stdout=out, stderr=out),
            contextlib.chdir(clone.root),
        ):
            ended = cli.run([*args])
    assert ended == code, printed.result()
    return printed.result()


def script(folder, source):
    """A command that runs some Python, for $VISUAL or $PAGER."""
    (folder / "script.py").write_text(f"import os, sys\n{source}", encoding="utf-8")
    return f'"{sys.executable}" -S "{folder / "script.py"}"'


def _drain(descriptor):
    read = b""
    # Linux ends the stream with an error once the other side is closed.
    with contextlib.suppress(OSError):
        while chunk := os.read(descriptor, 1 << 16):
            read += chunk
    os.close(descriptor)
    return read.decode().replace("\r\n", "\n")
