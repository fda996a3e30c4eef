import os

import pytest

from editors import programs
from harness import network
from workshop import SCRIPTS


def absent(reason):
    (pytest.fail if programs.REQUIRED else pytest.skip)(reason)


@pytest.fixture(scope="session")
def program():
    """Gives a program's path, but only where the network cannot be reached."""
    if not network.isolated():
        absent("the network is reachable; run `tox -e editors`")
    return lambda name: programs.find(name) or absent(f"{name} is not installed")


@pytest.fixture(scope="session")
def vsix():
    """The VS Code extension, as `run.py` built it."""
    return programs.VSIX if programs.VSIX.exists() else absent("the extension is not built")


@pytest.fixture
def environment(sandbox, tmp_path):
    """An editor's whole environment: the test's person, with this Python's `mnema` on PATH."""
    (scratch := tmp_path / "tmp").mkdir(exist_ok=True)
    path = os.pathsep.join([*programs.FOLDERS, str(SCRIPTS), "/usr/bin", "/bin"])
    return {**sandbox.env, "PATH": path, "TMPDIR": str(scratch), "LANG": "C.UTF-8"}
