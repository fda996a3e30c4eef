"""A throwaway home and an environment that inherits nothing. Every process starts here."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from harness import network

DEADLINE = 180


class Sandbox:
    def __init__(self, root: Path) -> None:
        self.home, tools, scratch = root / "a home", root / "bin", root / "tmp"
        for folder in (self.home, tools, scratch):
            folder.mkdir()
        # Linked one by one, because the folders that hold them may hold mnema too.
        for name in ("git", "node", "npm"):
            if found := shutil.which(name):
                (tools / name).symlink_to(found)
        self.environment = {
            "HOME": str(self.home),
            "PATH": f"{tools}:/usr/bin:/bin",
            "TMPDIR": str(scratch),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    @contextmanager
    def start(
        self,
        command: Sequence[str | Path],
        cwd: Path,
        variables: Mapping[str, str] | None = None,
        **streams: Any,
    ) -> Iterator[subprocess.Popen[str]]:
        """Start a command, and on the way out end it and whatever it left running."""
        if not (network.isolated() or network.waived()):
            raise RuntimeError("the network is reachable: run the contracts with tox -e contracts")
        environment = {**self.environment, **(variables or {})}
        with subprocess.Popen(
            command, cwd=cwd, env=environment, encoding="utf-8", start_new_session=True, **streams
        ) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def run(
        self,
        command: Sequence[str | Path],
        cwd: Path,
        variables: Mapping[str, str] | None = None,
    ) -> str:
        """Return the output of a command that must succeed."""
        # Files, since a child that outlives the command would hold a pipe open.
        with (
            TemporaryFile("w+", encoding="utf-8") as output,
            TemporaryFile("w+", encoding="utf-8") as errors,
            self.start(
                command, cwd, variables, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
            ) as process,
        ):
            try:
                status = process.wait(DEADLINE)
                failure = f"exited with {status}" if status else None
            except subprocess.TimeoutExpired:
                failure = f"ran past {DEADLINE} s"
            output.seek(0)
            errors.seek(0)
            if failure:
                line = " ".join(map(str, command))
                raise RuntimeError(f"{line} {failure}:\n{output.read()}{errors.read()}")
            return output.read()
