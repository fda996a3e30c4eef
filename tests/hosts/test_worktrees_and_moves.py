"""Leaving where the record is gone, the folder has moved, or a neighbour shares the install."""

import json
import shutil

import pytest

from snapshots import snapshot
from workshop import Clone

LOCAL, EXCLUDE = ".claude/settings.local.json", ".git/info/exclude"


@pytest.fixture
def private(repo):
    repo.mnema("init", "-y", "--private", "--hosts", "claude")
    return repo


def worktree(clone):
    clone.git("worktree", "add", "-q", "../other")
    clone.mnema("host", "install", "claude", cwd="../other")
    return Clone(clone.root.parent / "other", clone.person)


def served(clone):
    path = clone.person.home / ".claude.json"
    return list(json.loads(path.read_text())["projects"]) if path.exists() else []


@pytest.mark.parametrize(("root", "cwd"), [(".", "."), (".", "web/src"), ("web", "web/src")])
def test_files_are_taken_out_after_the_record_is_gone(repo, root, cwd):
    repo.write("web/src/a.js")
    before = snapshot(repo.root)
    repo.mnema("init", "-y", "--here", "--hosts", "claude,codex", cwd=root)
    repo.mnema("memory", "Only for me", cwd=root)
    repo.commit()
    shutil.rmtree(repo / root / ".mnema")

    done = repo.json("uninstall", "-y", cwd=cwd)

    assert snapshot(repo.root) == before
    assert done["record"] is None
    assert not (repo / root / ".mnema").exists()
    assert ["private tree" in one["why"] for one in done["left"]] == [True, False]


def test_user_settings_never_pass_for_those_of_a_folder_with_no_record(repo):
    home = repo.person.home
    repo.write(".claude/settings.json", "{}")
    (home / ".claude").symlink_to(repo / ".claude")
    for host in ("claude", "opencode"):
        repo.mnema("host", "install", host, "--scope", "user")

    for folder in (repo.root, home, home / ".config/opencode"):
        assert repo.json("uninstall", "-y", "--keep-user", cwd=folder)["removed"] == []


def test_a_second_worktree_is_cleared_after_a_purge(private):
    other = worktree(private)
    private.mnema("uninstall", "-y", "--purge")

    other.mnema("uninstall", "-y")

    assert not (other / ".claude").exists()
    assert served(private) == []
    assert LOCAL not in (private / EXCLUDE).read_text()


@pytest.mark.parametrize("command", ["uninstall -y", "host remove claude"])
@pytest.mark.parametrize("neighbour", ["worktree", "project"])
def test_the_server_entry_and_the_ignore_line_go_with_their_last_user(private, command, neighbour):
    if neighbour == "worktree":
        other = worktree(private)
    else:
        (private / "web").mkdir()
        other = Clone(private / "web", private.person)
        other.mnema("init", "-y", "--here", "--private", "--hosts", "claude")

    assert f"{private.root} uses it too" in other.mnema(*command.split()).out

    assert not (other / ".claude").exists()
    assert served(private) == [str(private.root)]
    assert private.git("status", "--porcelain") == ""
    private.mnema(*command.split())
    assert served(private) == []
    assert LOCAL not in (private / EXCLUDE).read_text()


def test_sharing_keeps_no_local_entry_for_a_worktree(private):
    other = worktree(private)

    private.mnema("init", "--share", "-y")

    assert served(private) == []
    assert other.git("status", "--porcelain") == ""


def test_a_worktree_with_a_project_install_needs_no_local_entry(project):
    project.mnema("host", "install", "claude")
    project.commit()
    worktree(project)
    project.mnema("host", "install", "claude", "--scope", "local")

    project.mnema("host", "remove", "claude", "--scope", "local")

    assert served(project) == []


@pytest.mark.parametrize("edited", [False, True])
def test_what_a_move_left_behind_is_removed_or_named(private, edited):
    moved = Clone(private.root.rename(private.root.with_name("moved")), private.person)
    moved.mnema("upgrade")
    if edited:
        moved.write(EXCLUDE, f"{(moved / EXCLUDE).read_text()}*.log\n")

    left = moved.mnema("uninstall", "-y").out.partition("Left for you")[2]

    assert served(moved) == [str(private.root)]
    assert f"a server entry for {private.root}, which was moved" in left
    assert (LOCAL in (moved / EXCLUDE).read_text()) == edited
    assert (f"the line /{LOCAL}" in left) == edited
