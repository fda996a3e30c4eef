"""Stamps under ordinary git."""

import pytest

from witness.stamp_steps import confirm, notes, stamp, stamp_files, upgrade, witnessed


def test_two_people_stamp_and_upgrade_the_same_record_and_merge(guarded, calendar, teammate):
    guarded.commit()
    stamp(guarded, calendar)
    base = guarded.commit()
    theirs = guarded.clone("theirs", teammate)
    for clone in guarded, theirs:
        confirm(clone, calendar)
        stamp(clone, calendar, "--again")
        calendar.mine()
        upgrade(clone, calendar)
        clone.commit()

    guarded.git("pull", "-q", "--no-rebase", "--no-edit", theirs.root, "main")

    assert len(stamp_files(guarded, "*.blocks")) == 3
    assert witnessed(guarded, "--since", base)["ok"]
    changes = guarded.git("diff", "--name-status", base).splitlines()
    assert {line[0] for line in changes} == {"A"}
    assert guarded.json("ci", "--base", base)["ok"]


def test_a_branch_that_was_squashed_can_go_on_to_upgrade(project, calendar):
    project.commit()
    project.git("switch", "-qc", "work")
    project.decide("Keep cents")
    stamp(project, calendar)
    project.commit()
    project.git("switch", "-q", "main")
    project.git("merge", "--squash", "work")
    project.commit("Squashed")
    project.git("switch", "-q", "work")
    calendar.mine()
    upgrade(project, calendar)
    project.commit()

    project.git("merge", "--no-edit", "main")

    assert witnessed(project)["ok"]


def test_a_tail_that_another_branch_has_gets_no_shared_name(project, calendar):
    project.commit()
    project.decide("Keep cents")
    project.git("branch", "pushed", project.commit())
    project.git("reset", "-q", "HEAD~")

    stamp(project, calendar)

    assert [file.parent.parent.name for file in stamp_files(project)] == [".mnema"]


@pytest.mark.parametrize("options", [(), ("--ts-names",)], ids=["by default", "in the tail"])
def test_a_stamp_left_behind_by_a_checkout_stops_nothing(guarded, calendar, options):
    guarded.commit()
    guarded.git("switch", "-qc", "work")
    guarded.decide("On a branch")
    guarded.commit()
    confirm(guarded, calendar, *options)

    guarded.git("switch", "-q", "main")

    assert guarded.before_write("src/free.py").decision is None
    assert guarded.json("verify")["ok"]
    guarded.decide("Work goes on", "--scope", "private")
    if not options:
        assert set(notes(guarded.json("verify"))) == {"stamp-orphaned"}
    guarded.git("switch", "-q", "work")
    assert witnessed(guarded)["ok"]
    assert "On a branch" in guarded.mnema("decision", "list").out


def test_no_stamp_is_written_through_a_link(project, calendar, tmp_path):
    project.commit()
    (tmp_path / "elsewhere").mkdir()
    (project / ".mnema/witness").symlink_to(tmp_path / "elsewhere")

    result = project.mnema("witness", "stamp", "--calendar", calendar.url, code=1)

    assert ("must be a real folder" in result.err, calendar.requests) == (True, [])


def test_ci_wants_an_approval_to_lose_a_stamp_but_not_to_complete_one(project, calendar):
    project.commit()
    stamp(project, calendar, "--ts-names")
    base = project.commit()
    calendar.mine()
    upgrade(project, calendar, "--ts-names")
    stamp(project, calendar, "--again")
    project.commit()
    assert project.json("ci", "--base", base)["findings"] == []

    for file in stamp_files(project):
        file.write_bytes(b"junk")
        (found,) = project.json("ci", "--base", "HEAD", code=1)["findings"]
        assert (found["code"], found["approvable"]) == ("stamp-removed", True)
        file.unlink()
        project.mnema("ci", "--base", "HEAD", code=1)
        project.git("checkout", "--", file)


@pytest.mark.parametrize("pattern", ["witness/", "*.ots"])
def test_a_stamp_that_git_ignores_is_reported(project, calendar, pattern):
    project.write(".gitignore", f"{pattern}\n")
    project.commit()
    stamp(project, calendar)

    assert "git ignores files of the record" in project.mnema("record", "commit", code=1).err
