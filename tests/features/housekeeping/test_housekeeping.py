import os
import sqlite3
from contextlib import closing

import pytest

from mnema import places
from mnema.plugin import SessionOpen
from workshop import Clone


def indexes(clone):
    return sorted(clone.person.mnema_home.glob("cache/index/*.sqlite"))


@pytest.mark.parametrize("sweeper", ["session", "doctor"])
def test_the_index_of_a_removed_checkout_is_deleted(project, tmp_path, sweeper):
    project.commit()
    kept = indexes(project)
    project.git("worktree", "add", "-q", tmp_path / "brief")
    Clone(tmp_path / "brief", project.person).mnema("brief")
    assert len(indexes(project)) == len(kept) + 1
    project.git("worktree", "remove", tmp_path / "brief")

    project.ask(SessionOpen()) if sweeper == "session" else project.mnema("doctor", code=None)

    assert indexes(project) == kept


def test_an_older_releases_index_goes_once_it_is_idle(project):
    folder = indexes(project)[0].parent
    for name in ("idle", "in-use"):
        with closing(sqlite3.connect(folder / f"{name}.9.sqlite")) as index:
            index.execute("CREATE TABLE meta (name, value)")
    os.utime(folder / "idle.9.sqlite", (0, 0))

    project.ask(SessionOpen())

    assert [file.name for file in folder.glob("*.9.sqlite")] == ["in-use.9.sqlite"]


@pytest.fixture
def read_only(guarded, tmp_path):
    """The variables of a home that cannot be made. Unlike a mode, this stops root too."""
    (tmp_path / "file").touch()
    (tmp_path / "tmp").mkdir()
    return {"MNEMA_HOME": str(tmp_path / "file/home"), "TMPDIR": str(tmp_path / "tmp")}


@pytest.mark.skipif(os.name == "nt", reason="the temporary folder is checked by its owner's uid")
def test_with_a_read_only_home_the_index_goes_to_a_temporary_folder(guarded, read_only, tmp_path):
    assert guarded.before_write("src/billing/a.py", env=read_only).decision == "deny"
    assert guarded.before_write("docs/a.md", env=read_only).text
    assert not guarded.before_write("docs/a.md", env=read_only).text

    (index,) = (tmp_path / "tmp").glob("mnema-*/cache/index/*")
    findings = guarded.json("doctor", env=read_only, code=None)["findings"]
    (finding,) = (each for each in findings if each["check"] == "home")
    assert "read-only" in finding["message"]
    assert str(index.parents[1]) in finding["message"]


@pytest.mark.skipif(os.name == "nt", reason="the temporary folder is checked by its owner's uid")
def test_a_temporary_folder_that_others_can_write_to_is_not_used(read_only, monkeypatch):
    for name, value in read_only.items():
        monkeypatch.setenv(name, value)
    os.chmod(places.state(), 0o777)

    assert places.state() == places.home()
