import shutil
from pathlib import Path

import pytest

from forge import BEN, Record, extend, snapshot, swap
from workshop import Clone


def mend(clone):
    """Verification fails and names the repair, which makes it pass. Returns the titles."""
    assert "`mnema tail repair`" in clone.mnema("verify", code=1).out
    assert clone.json("tail", "repair")["ok"]
    assert clone.json("verify")["level"] == "fully-signed"
    assert clone.json("tail", "repair")["mended"] == []
    return sorted(decision["title"] for decision in clone.json("decision", "list")["decisions"])


@pytest.fixture
def history(project, teammate):
    """A teammate's clone, whose last two commits hold their founding and a later decision."""
    project.commit()
    theirs = project.clone("theirs", teammate)
    for title in ("One", "Two"):
        theirs.decide(title)
        theirs.commit()
    return theirs


def test_reverted_founding(history):
    history.git("revert", "--no-edit", "HEAD~")
    assert history.json("tail", "repair")["ok"]
    assert [each["title"] for each in history.json("decision", "list")["decisions"]] == ["Two"]


def test_cherry_pick_without_its_founding(history):
    history.git("switch", "-qc", "release", "HEAD~2")
    history.git("cherry-pick", "main")
    assert mend(history) == ["Two"]


def test_a_reverted_tail_verifies_and_can_still_be_restored(history):
    history.git("revert", "--no-edit", "HEAD")
    assert "`mnema tail repair`" in history.mnema("verify", "--since", "HEAD~", code=1).out
    assert "person's act" in history.mnema("tail", "repair", "--which", "bot", code=1).err
    history.mnema("tail", "repair")
    assert history.json("verify", "--since", "HEAD~")["ok"]


@pytest.fixture
def long_tail(repo):
    """One tail, extended in each of four commits as the TypeScript writer does."""
    tail = Record(repo / ".mnema").tail()
    repo.commit()
    for title in ("One", "Three", "Two"):
        tail.decide(title, title)
        repo.commit()
    return tail


@pytest.mark.parametrize(
    "commands",
    [
        ["revert --no-edit HEAD~"],
        ["revert --no-edit HEAD~3"],
        ["switch -qc release HEAD~2", "cherry-pick main"],
        ["switch -qc release HEAD~4", "cherry-pick main"],
    ],
    ids=" then ".join,
)
def test_lines_removed_from_or_transplanted_into_a_long_tail(repo, long_tail, commands):
    before = snapshot(repo / ".mnema")
    for command in commands:
        repo.git(*command.split(), check=False)
    assert mend(repo) == ["One", "Three", "Two"]
    assert snapshot(repo / ".mnema") == before


def test_a_changed_value_is_restored_and_uncommitted_work_kept(repo, long_tail):
    long_tail.decide("Uncommitted", "Uncommitted")
    before = snapshot(repo / ".mnema")
    swap(long_tail.segment, b'"title":"One"', b'"title":"Won"')
    damaged = long_tail.segment.read_bytes()
    saved = Path(repo.json("tail", "repair")["saved"])
    assert snapshot(repo / ".mnema") == before
    assert list(snapshot(saved).values()) == [damaged]


def test_a_reformatted_tail_needs_no_history(project):
    project.decide("One")
    (segment,) = project.segments()
    segment.write_bytes(segment.read_bytes().replace(b"\n", b"\r\n"))
    extend(segment, b"=======\n")
    assert mend(project) == ["One"]


def test_what_git_cannot_mend_leaves_only_when_set_aside(repo, long_tail):
    long_tail.decide("Uncommitted", "Uncommitted")
    swap(long_tail.segment, b'"title":"Uncommitted"', b'"title":"Changed"')
    before = snapshot(repo / ".mnema")
    assert "--set-aside" in repo.mnema("tail", "repair", code=1).out
    assert snapshot(repo / ".mnema") == before
    saved = Path(repo.json("tail", "repair", "--set-aside")["saved"])
    assert before[long_tail.segment] in snapshot(saved).values()
    assert repo.git("status", "--porcelain") == ""


def test_a_tail_that_was_set_aside_does_not_come_back_to_break_the_record(repo, long_tail):
    long_tail.record.tail(BEN, found=False).note()
    repo.commit()
    repo.mnema("tail", "repair", "--set-aside")
    repo.commit()
    assert repo.json("tail", "repair")["mended"] == []
    assert repo.json("verify")["ok"]


def test_a_cherry_picked_acceptance_gets_its_decision_back(project):
    project.commit()
    project.git("switch", "-qc", "side")
    project.decide("Unrelated")
    project.commit()
    project.decide("Frozen", "--refuses", "lib", accept=False)
    project.commit()
    project.mnema("decision", "move", "accept", "ADR-2", "--note", "Yes")
    project.commit()
    project.git("switch", "-q", "main")
    project.git("cherry-pick", "side")

    assert "`mnema tail repair`" in project.mnema("verify").out
    assert "Frozen" in project.mnema("tail", "repair").out
    assert project.verdict("lib/a") == "refuse"
    assert project.json("status")["in_force"] == 1
    assert "tail repair" not in project.mnema("verify").out


@pytest.mark.parametrize("unrelated", [True, False])
def test_a_cherry_picked_guard_never_brings_an_unrelated_decision(project, unrelated):
    project.commit()
    project.git("switch", "-qc", "side")
    frozen = project.decide("Frozen")
    if unrelated:
        project.decide("Unrelated", "--refuses", "src")
    project.commit()
    project.mnema("link", frozen, "lib", "--rel", "refuses-a-write")
    project.commit()
    project.git("switch", "-q", "main")
    project.git("cherry-pick", "side")
    warning = "refuses writes to lib does not bind"
    assert warning in project.mnema("doctor", code=None).out

    withheld = project.json("tail", "repair")["withheld"]
    assert (project.verdict("src/a"), bool(withheld)) == ("none", unrelated)
    for advice in withheld:
        assert 'ADR-1 "Frozen", ADR-2 "Unrelated"' in advice
        project.git(*advice.split("`")[1].split()[1:])
    assert project.verdict("lib/a") == "refuse"
    assert warning not in project.mnema("doctor", code=None).out


def test_mending_leaves_a_reverted_decision_out_until_asked_again(history):
    history.git("revert", "--no-edit", "HEAD")
    history.decide("Later")
    history.commit()
    (segment,) = (segment for segment in history.segments() if b'"Later"' in segment.read_bytes())
    swap(segment, b'"Later"', b'"Lager"')

    assert history.json("tail", "repair")["returned"] == []
    assert history.json("search", "Two")["results"] == []
    assert 'Back in the record: ADR-2 "Two"' in history.mnema("tail", "repair").out


def test_the_json_describes_a_decision_that_comes_back(history):
    history.git("revert", "--no-edit", "HEAD")

    (decision,) = history.json("tail", "repair")["decisions"]

    assert decision["label"] == "ADR-2"
    assert decision["rationale"] == "The reason behind: two."
    assert decision["standing"] == "accepted by a person"


def test_a_checkout_copied_with_uncommitted_events_conflicts_and_is_mended(project, tmp_path):
    project.decide("One")
    copy = Clone(shutil.copytree(project.root, tmp_path / "copy"), project.person)
    for clone, title in ((project, "Two"), (copy, "Three")):
        clone.decide(title)
        clone.commit()

    assert "CONFLICT" in project.git("pull", "--no-rebase", copy.root, "main", check=False)
    assert mend(project) == ["One", "Three", "Two"]
