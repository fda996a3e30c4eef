"""Tails that are intact, but whose key, founding or record git left behind."""

import shutil

import pytest

from forge import ANA, BEN, CAL, Record, snapshot, swap, time
from workshop import Person, said

OPEN = "session-start-startup"


def titles(clone):
    return sorted(decision["title"] for decision in clone.json("decision", "list")["decisions"])


def assert_work_goes_on(clone, guarded, command="mnema tail repair"):
    first, second = clone.before_write("free.py"), clone.before_write("free.py")
    assert (first.decision, f"`{command}`" in first.warning) == (None, True)
    assert not any(second)
    assert clone.before_write(guarded).decision == "deny"
    assert clone.before_command(f"rm -r {guarded}").decision == "deny"
    assert f"`{command}`" in clone.mnema("verify", code=1).out


def assert_mended(clone):
    assert clone.json("verify")["level"] == "fully-signed"
    assert not any(clone.before_write("free.py", session_id="another"))


@pytest.fixture
def picked(project, teammate):
    """A release branch with a teammate's second commit, and not their first."""
    project.decide("Base", "--refuses", "base")
    project.commit()
    project.git("branch", "release")
    ana, project.person = project.person, teammate
    for title in ("Feature", "Fix"):
        project.decide(title, "--refuses", title.lower())
        project.commit()
    project.person = ana
    project.git("switch", "-q", "release")
    project.git("cherry-pick", "main")
    return project


def test_guards_bind_and_the_rest_is_served(picked):
    assert_work_goes_on(picked, "fix")
    assert picked.verdict("base/a") == "refuse"
    assert titles(picked) == ["Base"]
    assert "incomplete" in picked.mnema("decision", "list").err
    assert "Base" in said(picked.hook(OPEN)).text
    assert not picked.json("ci", "--base", "HEAD~", "--approved-by", "ana", code=1)["ok"]
    assert not picked.json("doctor", code=1)["ok"]


def test_the_record_can_still_be_written_to(picked):
    picked.decide("Meanwhile")

    assert titles(picked) == ["Base", "Meanwhile"]
    assert picked.json("tail", "repair")["ok"]
    assert titles(picked) == ["Base", "Fix", "Meanwhile"]


@pytest.mark.parametrize("which", [[], ["--which", "bot"]], ids=["person", "agent"])
def test_a_repair_brings_back_the_founding_alone(picked, which):
    done = picked.json("tail", "repair", *which)

    assert (done["ok"], done["returned"], done["reissued"], done["lifted"]) == (True, [], [], [])
    assert_mended(picked)
    assert (titles(picked), picked.verdict("feature/a")) == (["Base", "Fix"], "none")
    picked.commit()
    picked.git("merge", "--no-edit", "main")
    assert picked.json("verify")["trees"][0]["notes"] == []


def test_a_changed_byte_in_a_keyless_tail_closes_the_gate(picked):
    (segment,) = (file for file in picked.segments() if b'"Fix"' in file.read_bytes())
    swap(segment, b'"target":"fix"', b'"target":"fox"')

    assert picked.before_write("free.py").decision == "deny"
    assert picked.json("tail", "repair")["ok"]
    assert picked.verdict("fix/a") == "refuse"


def test_a_keyless_tail_lifts_no_guard(tmp_path, project):
    record = Record(project / ".mnema")
    record.name = record.verify().name
    id = project.decide("Frozen", "--refuses", "lib")
    stranger = record.tail(BEN)
    stranger.decide("next", at=time(10**9))
    stranger.move(id, "supersede", "accepted", change={"by": "next"}, at=time(10**9))
    stranger.add("channel.switched", "edit-refuses-a-write", {"on": False})
    assert project.verdict("lib/a") == "none"

    (record.path / "keys" / f"{BEN.fingerprint}.pub").unlink()

    assert project.verdict("lib/a") == "refuse"


@pytest.mark.parametrize("back_to", ["before the key", "before the record"])
def test_a_repair_on_an_old_branch_blocks_no_switch(repo, teammate, back_to):
    repo.git("branch", "before-the-record")
    repo.mnema("init", "-y")
    repo.commit()
    repo.git("branch", "before-the-key")
    repo.person = teammate
    repo.decide("First")
    repo.commit()
    repo.decide("Not committed", "--refuses", "lib")
    repo.git("switch", "-q", back_to.replace(" ", "-"))

    assert_work_goes_on(repo, "lib")
    repo.mnema("tail", "repair")
    assert_mended(repo)
    assert titles(repo) == ["Not committed"]
    repo.git("switch", "-q", "main")
    assert_mended(repo)
    assert titles(repo) == ["First", "Not committed"]


def test_a_shallow_clone_is_told_to_deepen(picked):
    shallow = picked.clone("shallow", None, "--no-local", "--depth=1")
    before = snapshot(shallow / ".mnema")

    told = shallow.mnema("tail", "repair", code=1).out
    assert snapshot(shallow / ".mnema") == before
    shallow.run("bash", "-c", told.partition("deepen it with `")[2].partition("`")[0], code=0)
    assert shallow.json("tail", "repair")["reissued"] == []
    assert_mended(shallow)


@pytest.fixture
def dropped(picked):
    """A clone that never held the teammate's first commit."""
    return picked.clone("dropped", None, "--no-local", "--single-branch")


def test_the_owner_founds_their_key_again(dropped, teammate):
    dropped.person, before = teammate, snapshot(dropped / ".mnema")

    assert dropped.json("tail", "repair")["reissued"] == []
    assert before.items() < snapshot(dropped / ".mnema").items()
    assert_mended(dropped)
    dropped.mnema("unlink", "ADR-3", "fix", "--rel", "refuses-a-write", "--reason", "Done.")


@pytest.mark.parametrize("option", [["--which", "bot"], ["--no-reissue"]], ids=" ".join)
def test_nothing_is_reissued_without_a_person_who_agrees(dropped, option):
    before = snapshot(dropped / ".mnema")

    assert "any person who agrees" in dropped.mnema("tail", "repair", *option, code=1).out
    assert snapshot(dropped / ".mnema") == before


def test_a_tail_whose_key_is_nowhere_is_reissued(dropped):
    base = dropped.git("rev-parse", "HEAD")
    (old,) = dropped.json("tail", "repair")["reissued"]

    assert_mended(dropped)
    ours, fix = (dropped.json("show", label) for label in ("ADR-1", "ADR-3"))
    assert (fix["title"], dropped.verdict("fix/a")) == ("Fix", "refuse")
    assert fix["who"] != ours["who"]
    assert dropped.json("verify", "--since", base)["ok"]
    dropped.commit()
    assert dropped.json("tail", "repair")["mended"] == []
    findings = dropped.json("ci", "--base", base, code=1)["findings"]
    assert (findings[0]["code"], old in findings[0]["path"]) == ("reissued", True)
    assert dropped.json("ci", "--base", base, "--approved-by", "ana")["ok"]
    dropped.mnema("unlink", "ADR-3", "fix", "--rel", "refuses-a-write", "--reason", "Done.")


def test_a_claim_to_have_reissued_a_tail_does_not_excuse_its_loss(project):
    project.decide("One")
    base, (segment,) = project.commit(), project.segments()
    record = Record(project / ".mnema")
    record.name = record.verify().name
    shutil.rmtree(segment.parent)
    tail = record.tail(BEN)
    claim = {"tail": segment.parent.name, "throughHash": "0", "eventCount": 3, "reason": "reissued"}
    tail.add("tail.pruned", tail.who, claim)

    assert not project.json("verify", "--since", base, code=1)["ok"]
    assert not project.json("ci", "--base", base, "--approved-by", "ana", code=1)["ok"]


def test_a_founding_signed_along_with_a_decision_stays_behind(repo):
    """As release 0.1.0 and the TypeScript mnema write it."""
    record = Record(repo / ".mnema")
    record.tail(ANA)
    repo.commit()
    repo.git("branch", "release")
    for id, tail in (("feature", record.tail(BEN)), ("fix", None)):
        tail = tail or record.tail(BEN, found=False)
        tail.decide(id, id), tail.move(id, "accept"), tail.link(id, id)
        repo.commit()
    repo.git("switch", "-q", "release")
    repo.git("cherry-pick", "main")

    assert len(repo.json("tail", "repair")["reissued"]) == 1
    assert (titles(repo), repo.verdict("fix/a")) == (["fix"], "refuse")
    repo.git("switch", "-q", "main")
    assert (titles(repo), repo.verdict("fix/a")) == (["feature", "fix"], "refuse")
    assert_mended(repo)


def test_a_revoked_keys_events_are_never_reissued(repo):
    record = Record(repo / ".mnema")
    ana = record.tail()
    ana.enrol(CAL), ana.revoke(CAL)
    late = record.tail(CAL, found=False, who=ana.who)
    late.decide("1", "Late"), late.move("1", "accept"), late.link("1", "lib")
    repo.commit()

    assert_work_goes_on(repo, "lib", "mnema tail repair --set-aside")
    assert repo.json("tail", "repair", code=1)["reissued"] == []
    told = repo.mnema("tail", "repair", "--set-aside").out
    assert 'No longer in force: ADR-1 "Late" refuses writes to lib' in told
    assert_mended(repo)


@pytest.mark.parametrize("command", ["relink", "repair"])
def test_two_records_are_joined_with_every_key_lost(repo, tmp_path, command):
    ana = repo.person
    for side in ("left", "right"):
        repo.git("switch", "-qc", side, "main")
        for number in "12":
            repo.person = Person(tmp_path / f"{side}{number}")
            repo.mnema("init", "-y")
            repo.decide(f"{side} {number}", "--refuses", f"{side}{number}", accept=number == "2")
            if number == "2":
                repo.mnema("decision", "move", "accept", "ADR-1", "--note", "Yes.")
            repo.commit()
            shutil.rmtree(repo.person.home)
    repo.person = ana
    repo.git("merge", "--no-edit", "left")
    paths = ["left1", "left2", "right1", "right2"]

    assert_work_goes_on(repo, "left1", "mnema tail relink")
    assert {repo.verdict(path) for path in paths} == {"refuse"}
    assert repo.json("tail", command)["reissued"]
    assert_mended(repo)
    assert titles(repo) == ["left 1", "left 2", "right 1", "right 2"]
    assert {repo.verdict(path) for path in paths} == {"refuse"}
    repo.commit()
    for side in ("left", "right~"):
        assert repo.json("ci", "--base", side, "--approved-by", "ana")["ok"]
    assert "lost" not in repo.mnema("doctor", code=None).out


def test_an_uncommitted_event_that_a_rename_edited_comes_back_from_the_index(project):
    project.decide("Widgets are cached", "--refuses", "lib")
    before = snapshot(project / ".mnema")
    project.run("bash", "-c", "grep -rl Widget . | xargs sed -i s/Widget/Gadget/g", code=0)

    assert project.before_write("free.py").decision == "deny"
    project.mnema("tail", "repair")
    assert snapshot(project / ".mnema") == before


def test_nothing_is_reissued_while_git_cannot_read_its_history(picked):
    commit = picked.git("rev-parse", "main~")
    (picked / ".git/objects" / commit[:2] / commit[2:]).unlink()

    done = picked.json("tail", "repair", code=1)

    assert (done["reissued"], "history cannot be read" in done["problems"][0]) == ([], True)
