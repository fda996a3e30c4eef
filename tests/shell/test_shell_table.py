"""The table of everyday commands, held against the reader and against bash itself."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mnema.shell import read

FILES = (
    "notes.txt",
    "docs/guide.md",
    "src/app/a.py",
    "src/billing/a.py",
    "src/billing/b.py",
    "vendor/billing/rates.py",
)


def table():
    rows = []
    for line in Path(__file__).with_name("commands.txt").read_text("utf-8").splitlines():
        if line.startswith("|"):
            rows[-1][1] += "\n" + line[1:]
        elif line and not line.startswith("#"):
            rows.append(line.split(None, 1))
    return rows


ROWS = table()


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = tmp_path_factory.mktemp("template")
    for name in FILES:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"old {name}\n")
    (root / "src/billing/empty").mkdir()
    (root / "shortcut").symlink_to("src/billing")
    for step in (
        "init -q -b main --template=",
        "config user.name Ada",
        "config user.email ada@example.invalid",
        "config maintenance.auto false",
        "add .",
        "commit -qm start",
    ):
        env = {"PATH": os.environ["PATH"], "HOME": str(root)}
        subprocess.run(["git", *step.split()], cwd=root, env=env, check=True)
    (root / "src/billing/b.py").write_text("old, and edited since\n")
    return root


@pytest.fixture
def shop(template, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return shutil.copytree(template, tmp_path / "shop", symlinks=True).resolve()


def touches(write, folder):
    path = Path(write.path).parent.resolve() / Path(write.path).name
    return path.is_relative_to(folder) or (write.tree and folder.is_relative_to(path))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_table_is_large_and_balanced():
    labels = [label.rstrip("?") for label, _ in ROWS]

    assert set(labels) == {"writes", "spares"}
    assert min(labels.count("writes"), labels.count("spares")) >= 85


@pytest.mark.parametrize(("label", "command"), ROWS)
def test_every_plain_write_is_caught_and_nothing_else(shop, label, command):
    writes = read(command, str(shop)).writes

    caught = any(touches(write, shop / "src/billing") for write in writes)
    assert caught == label.startswith("writes"), writes


@pytest.mark.skipif(sys.platform != "linux", reason="the table uses the options of GNU tools")
@pytest.mark.parametrize(("label", "command"), [row for row in ROWS if "?" not in row[0]])
def test_bash_agrees_with_the_label(shop, label, command):
    before = contents(shop / "src/billing")

    done = subprocess.run(
        ["bash", "-c", command], cwd=shop, stdin=subprocess.DEVNULL, capture_output=True
    )

    if done.returncode == 127:
        pytest.skip("a program is not installed")
    assert (contents(shop / "src/billing") != before) == (label == "writes"), done.stderr
