"""Installs the released commit, from this repository's history, into $MNEMA_RELEASED_ENV."""

import os
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from released import COMMIT, HERE

REPOSITORY = HERE.parents[1]


def environment():
    return Path(os.environ["MNEMA_RELEASED_ENV"]).resolve()


def scripts():
    """The folder that holds the released `mnema`, `mnema-hook` and their `python`."""
    return environment() / ("Scripts" if sys.platform == "win32" else "bin")


def export(folder):
    """Write the released commit's files into `folder`, and return their root."""
    archive = folder / "source.zip"
    command = ["git", "archive", "--output", archive, COMMIT]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(
            f"the released commit {COMMIT[:7]} is not in this checkout's history "
            f"({done.stderr.strip()}). In a shallow clone, run `git fetch --unshallow`."
        )
    with zipfile.ZipFile(archive) as files:
        files.extractall(folder / "source")
    return folder / "source"


def main():
    finished = environment() / f"installed-{COMMIT}"
    if finished.exists():
        return
    with tempfile.TemporaryDirectory() as folder:
        source = export(Path(folder))
        venv.create(environment(), with_pip=True)
        # Our names on PyPI are not ours. With every package in one install, pip never asks.
        packages = [*sorted(source.glob("packages/*")), source]
        subprocess.run(
            [scripts() / "python", "-m", "pip", "install", "--quiet", *packages],
            env={**os.environ, "MNEMA_PIN_SIBLINGS": "1"},
            check=True,
        )
    finished.touch()


if __name__ == "__main__":
    main()
