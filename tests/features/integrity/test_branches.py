"""Everyday git never conflicts in the record, nor breaks it."""

import pytest

from workshop import Clone


def work(clone, title):
    clone.decide(title)
    return clone.commit(title)


def titles(clone):
    assert clone.json("verify")["level"] == "fully-signed"
    assert clone.git("status", "--porcelain") == ""
    return sorted(decision["title"] for decision in clone.json("decision", "list")["decisions"])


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


@pytest.mark.parametrize("ignored", ["*.jsonl", "*.json", "keys/", "*.pub", "tails"])
def test_the_projects_ignore_rules_keep_nothing_of_the_record_back(repo, teammate, ignored):
    repo.write(".gitignore", f"{ignored}\n")
    assert "ignores" not in repo.mnema("init", "-y").out
    work(repo, "Base")

    assert titles(repo.clone("theirs", teammate)) == ["Base"]


def test_init_says_so_when_git_ignores_the_whole_folder(repo):
    repo.write(".gitignore", ".*\n")

    assert "git ignores .mnema" in repo.mnema("init", "-y").out


@pytest.mark.parametrize("cwd", [".", "src"])
def test_a_sparse_checkout_is_not_given_a_second_record(project, teammate, cwd):
    project.write("src/a.py")
    work(project, "Base")
    theirs = project.clone("theirs", teammate, "--sparse")
    theirs.git("sparse-checkout", "set", "src")

    assert "git sparse-checkout add .mnema" in theirs.mnema("init", "-y", cwd=cwd, code=1).err
    theirs.git("sparse-checkout", "add", ".mnema")
    assert titles(theirs) == ["Base"]


@pytest.mark.parametrize("version", ["2", "4"])
def test_a_write_between_staging_and_committing_survives_a_squash(project, version):
    project.commit()
    project.git("update-index", "--index-version", version)
    project.git("switch", "-qc", "side")
    project.decide("One")
    project.git("add", "-A")
    project.decide("Two")
    project.git("commit", "-qm", "Only what was staged")
    project.commit()
    project.git("switch", "-q", "main")
    land(project, "squash", "side~")
    land(project, "merge", "side")
    assert titles(project) == ["One", "Two"]


def test_since_a_branch_that_is_ahead_says_to_merge_it(project):
    project.commit()
    project.git("branch", "behind")
    work(project, "Ahead")
    project.git("switch", "-q", "behind")

    said = project.mnema("verify", "--since", "main", code=1).out
    assert "merge it" in said
    assert "tail repair" not in said
