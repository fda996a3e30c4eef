"""Everyday git never conflicts in the record, nor breaks it."""

import pytest

from workshop import Clone


def work(clone, title):
    clone.decide(title)
    return clone.commit(title)


def titles(clone):
    assert clone.json("verify")["level"] == "fully-signed"
    assert clone.git("status", "--porcelain") == ""
    return sorted(each["title"] for each in clone.json("decision", "list")["decisions"])


def land(project, how, branch):
    if how == "rebase":
        project.git("rebase", "-q", branch)
    elif how == "squash":
        project.git("merge", "--squash", branch)
        project.commit()
    else:
        project.git("merge", "--no-edit", branch)


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
@pytest.mark.parametrize("where", ["branch", "worktree", "teammate"])
def test_parallel_work_lands_and_so_does_more_on_top(project, teammate, how, where):
    work(project, "Base")
    if where == "teammate":
        side = project.clone("theirs", teammate)
    elif where == "worktree":
        side = Clone(project.root.parent / "worktree", project.person)
        project.git("worktree", "add", "-q", "--detach", side.root)
    else:
        side = project
    side.git("branch", "side")
    for round in "12":
        side.git("switch", "-q", "side")
        work(side, f"Side {round}")
        project.git("switch", "-q", "main")
        work(project, f"Main {round}")
        project.git("fetch", "-q", side.root, "side")
        land(project, how, "FETCH_HEAD")
    assert titles(project) == ["Base", "Main 1", "Main 2", "Side 1", "Side 2"]


def test_a_stack_is_rebased_after_its_bottom_is_squashed(project):
    project.commit()
    for branch in ("bottom", "top"):
        project.git("switch", "-qc", branch)
        work(project, f"{branch} 1")
        work(project, f"{branch} 2")
    project.git("switch", "-q", "main")
    land(project, "squash", "bottom")
    project.git("rebase", "-q", "main", "top")
    work(project, "top 3")
    project.git("switch", "-q", "main")
    land(project, "squash", "top")
    assert titles(project) == ["bottom 1", "bottom 2", "top 1", "top 2", "top 3"]


def test_a_clone_that_converts_line_ends(project, teammate):
    work(project, "Base")
    theirs = project.clone("theirs", teammate, "-c", "core.autocrlf=true")
    assert b"\r\n" in (theirs / "README.md").read_bytes()
    work(theirs, "Theirs")
    assert titles(theirs) == ["Base", "Theirs"]
