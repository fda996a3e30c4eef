"""Deleting or moving a clone that is not the session's project."""

import pytest

from workshop import Clone

REMOVE = "rm -rf ../scratch"


@pytest.fixture
def scratch(guarded):
    guarded.write("src/billing/a.py", "a\n")
    guarded.write(".gitignore", ".env\n*.pyc\n")
    guarded.decide("Secrets are the person's", "--refuses", ".env")
    guarded.commit()
    return guarded.clone("scratch")


def verdict(clone, command=REMOVE):
    return clone.json("why", "--command", command)["verdict"]


def test_a_throwaway_clone_may_go_whole_but_not_be_edited(guarded, scratch, tmp_path):
    scratch.write("experiment.py")
    scratch.write("src/billing/a.pyc")
    scratch.commit()
    scratch.write("README.md", "Changed.\n")
    assert scratch.before_write("src/billing/a.py").decision == "deny"

    assert not any(guarded.before_command(REMOVE))
    assert not any(guarded.before_command("rm -r scratch/", cwd=str(tmp_path)))
    assert verdict(guarded, "mv ../scratch ../old") == "none"
    for part in ("/src", "/*", "/.mnema", "/.git", "; touch ../scratch/src/billing/a.py"):
        assert verdict(guarded, REMOVE + part) == "refuse", part


def test_a_clone_stays_while_it_alone_holds_something(guarded, scratch):
    def cause():
        return guarded.json("why", "--command", REMOVE)["cause"] or ""

    scratch.write(".env")
    assert ".env" in cause()
    (scratch / ".env").unlink()
    scratch.write("src/billing/a.py", "b\n")
    assert "src/billing/a.py" in cause()
    scratch.git("stash")
    assert "src/billing/a.py" in cause()
    scratch.git("stash", "drop")
    scratch.git("switch", "-qc", "side")
    scratch.decide("Only here")
    (page,) = scratch.root.glob(".mnema/pages/*only-here*")
    assert page.name in cause()
    page.unlink()
    assert ".mnema/tails" in cause()
    scratch.commit()
    scratch.git("switch", "-q", "main")
    assert ".mnema/tails" in cause()
    scratch.git("push", "-q", "origin", "side")
    assert cause() == ""
    scratch.mnema("memory", "Mine alone", "--scope", "private")
    assert "private notes" in cause()


def test_the_sessions_own_repository_stays(guarded, scratch):
    scratch.git("clone", "-q", ".", "inner")
    assert verdict(scratch) == verdict(scratch, "rm -rf inner") == "refuse"
    assert verdict(scratch, f"rm -rf '{guarded.root}'") == "refuse"
    scratch.run("rm", "-rf", "inner")

    scratch.git("worktree", "add", "-q", "--detach", "../tree")
    assert verdict(Clone(scratch / "../tree", scratch.person)) == "refuse"
    assert verdict(scratch, "rm -rf ../tree") == "refuse"


def test_a_copy_of_the_sessions_own_folder_may_go(guarded, tmp_path):
    guarded.write("src/billing/a.py", "1")
    guarded.commit()
    guarded.mnema("memory", "A private note")
    guarded.run("cp", "-r", guarded.root, tmp_path / "copy", code=0)

    assert guarded.before_command("rm -rf ../copy").decision is None
    guarded.write("../copy/src/billing/a.py", "2")
    assert guarded.before_command("rm -rf ../copy").decision == "deny"
