"""Committed events that a branch has lost."""

import shutil

import pytest


def losses(clone):
    findings = clone.json("doctor", code=None)["findings"]
    return [finding["message"] for finding in findings if finding["check"] == "lost"]


@pytest.fixture
def ruled(project, teammate):
    """The last commit holds a teammate's key and their first rule."""
    project.commit()
    project.person = teammate
    project.decide("Frozen", "--refuses", "lib")
    project.commit()
    return project


@pytest.mark.parametrize("command", ["revert --no-edit HEAD", "reset --hard HEAD~"])
def test_a_lost_rule_is_reported_and_restored(ruled, command):
    assert losses(ruled) == []
    ruled.git(*command.split())
    ruled.commit()
    shutil.rmtree(ruled.person.mnema_home / "cache")

    (message,) = losses(ruled)
    assert ("5 committed events" in message, 'ADR-1 "Frozen"' in message) == (True, True)
    assert "person's act" in ruled.mnema("tail", "restore", "--which", "bot", code=1).err
    assert 'Back in the record: ADR-1 "Frozen"' in ruled.mnema("tail", "restore").out
    assert (losses(ruled), ruled.verdict("lib/a")) == ([], "refuse")
    assert ruled.json("verify")["ok"]


def test_a_forced_push_that_is_pulled_is_reported(ruled):
    theirs = ruled.clone("theirs")
    ruled.git("reset", "--hard", "HEAD~")
    ruled.commit("Other work")
    theirs.git("pull", "--rebase")

    assert len(losses(theirs)) == 1


def test_a_loss_can_be_dismissed(ruled):
    ruled.git("reset", "--hard", "HEAD~")

    assert ruled.json("tail", "restore", "--dismiss")["dismissed"]
    assert (losses(ruled), ruled.verdict("lib/a")) == ([], "none")
    assert ruled.git("status", "--porcelain") == ""


def test_a_repair_does_not_undo_a_dismissal(ruled):
    ruled.git("revert", "--no-edit", "HEAD")
    ruled.mnema("tail", "restore", "--dismiss")

    assert ruled.mnema("tail", "repair").out == "Nothing to repair.\n"
    assert ruled.verdict("lib/a") == "none"


def test_a_dismissed_tail_that_came_back_is_mended_like_any_other(project):
    project.commit()
    project.decide("Kept")
    early = {file: file.read_bytes() for file in project.root.glob(".mnema/tails/*/*")}
    project.decide("Frozen", "--refuses", "lib")
    project.commit()
    project.git("revert", "--no-edit", "HEAD")
    project.mnema("tail", "restore", "--dismiss")
    project.git("revert", "--no-edit", "HEAD")
    for file, shorter in early.items():
        file.write_bytes(shorter)
    assert project.verdict("lib/a") == "none"

    project.mnema("tail", "repair")

    assert project.verdict("lib/a") == "refuse"


@pytest.mark.parametrize("cwd", [".", "src"])
def test_a_reset_to_before_init_is_a_loss_too(repo, cwd):
    repo.write("src/a.py")
    before = repo.commit()
    repo.mnema("init", "-y")
    repo.decide("Frozen", "--refuses", "lib")
    after = repo.commit()
    repo.git("reset", "-q", "--hard", before)

    assert "mnema tail restore" in repo.mnema("doctor", cwd=cwd, code=None).out
    repo.mnema("tail", "restore", cwd=cwd)
    assert repo.verdict("lib/a") == "refuse"
    assert repo.git("diff", "--cached", "--name-only", after, "--", ".mnema") == ""


@pytest.mark.parametrize(
    "command", ["switch -c old HEAD~", "switch --detach HEAD~", "commit --amend -m Again"]
)
def test_going_elsewhere_loses_nothing(ruled, command):
    ruled.git(*command.split())

    assert losses(ruled) == []


def test_a_project_in_a_subfolder(repo):
    repo.write("web/a.py")
    repo.mnema("init", "-y", cwd="web")
    repo.commit()
    repo.mnema("decision", "record", "Frozen", "Why.", cwd="web")
    repo.commit()
    repo.git("reset", "--hard", "HEAD~")

    assert repo.json("tail", "restore", cwd="web")["titles"] == ['ADR-1 "Frozen"']
    assert "Frozen" in repo.mnema("decision", "list", cwd="web").out
