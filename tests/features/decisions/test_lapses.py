"""A guard that one branch adds to a decision that another supersedes is never lost unsaid."""

import re

import pytest

from workshop import said

REFUSES = "--rel", "refuses-a-write"
LAPSED = "no longer refuses writes to src/tax"


@pytest.fixture
def theirs(guarded, teammate):
    """A teammate's clone, in which ADR-1 has gained a guard on src/tax."""
    guarded.commit()
    clone = guarded.clone("theirs", teammate)
    clone.decide("Takes the label ADR-4 too")
    clone.mnema("link", "ADR-1", "src/tax", *REFUSES)
    clone.commit()
    return clone


def supersede(clone, old="ADR-1", *options):
    new = clone.decide(f"After {old}")
    clone.mnema("decision", "supersede", old, new, "--reason", "Newer.", *options)
    clone.commit()
    return new


def pull(clone, other):
    clone.commit()
    clone.git("pull", "-q", "--no-rebase", "--no-edit", other.root)


def reported(clone):
    return [line for line in clone.mnema("brief").out.splitlines() if " no longer " in line]


def in_ci(clone, base):
    findings = clone.json("ci", "--base", base, code=None)["findings"]
    return [(row["level"], row["message"]) for row in findings if row["code"] == "lapsed"]


def command(report, verb):
    return re.search(rf"`mnema (decision {verb} .*?)`", report)[1].split()


@pytest.mark.parametrize("base_supersedes", [True, False])
def test_a_lapse_is_reported_until_its_command_carries_it(guarded, theirs, base_supersedes):
    supersede(guarded, "ADR-1", "--carry")
    base, branch = (guarded, theirs) if base_supersedes else (theirs, guarded)
    branch.git("fetch", "-q", base.root, "main:base")
    [(level, early)] = in_ci(branch, "base")
    assert level == "fail"
    assert "merge the base, then carry it" in early
    assert "merge the base first" in branch.mnema(*command(early, "carry"), code=1).err

    pull(branch, base)
    assert branch.verdict("src/tax") == "none"
    [(level, message)] = in_ci(branch, "base")
    assert (level, LAPSED in message) == ("fail", True)
    assert in_ci(branch, "HEAD") == [("warn", message)]
    assert message in said(branch.hook("session-start-startup")).text
    [found] = [r for r in branch.json("doctor", code=None)["findings"] if r["check"] == "lapsed"]
    assert f"{found['message']}; {found['fix']}" == message
    assert branch.json("why", "src/tax/a.py")["notes"] == [f"{message}."]
    assert branch.json("why", "src/other.py")["notes"] == []

    branch.mnema(*command(early, "carry"))
    assert branch.verdict("src/tax") == "refuse"
    assert reported(branch) == in_ci(branch, "base") == []


def test_only_the_unseen_guard_goes_to_the_end_of_the_chain(guarded, theirs):
    last = supersede(guarded, supersede(guarded))
    pull(guarded, theirs)
    [report] = reported(guarded)
    assert "src/billing" not in report

    assert guarded.json(*command(report, "carry"))["id"] == last
    assert (guarded.verdict("src/tax"), guarded.verdict("src/billing")) == ("refuse", "none")
    guarded.mnema("unlink", last, "src/tax", *REFUSES, "--reason", "Unused.")
    assert reported(guarded) == []


def test_any_person_and_no_agent_may_drop_a_lapsed_guard(guarded, theirs):
    theirs.mnema("link", "ADR-1", "npm publish", "--rel", "refuses-a-command")
    theirs.commit()
    supersede(guarded)
    pull(guarded, theirs)
    [report] = reported(guarded)
    for verb in ("carry", "drop"):
        assert "person's act" in guarded.mnema(*command(report, verb), "--which", "bot", code=1).err

    guarded.mnema(*command(report, "drop"), "--only", "src/tax")
    [left] = reported(guarded)
    assert "no longer refuses the command `npm publish`:" in left
    guarded.mnema(*command(report, "drop"))
    guarded.commit()
    pull(theirs, guarded)
    assert reported(guarded) == reported(theirs) == []
    assert theirs.json("verify")["ok"]


def test_a_guard_that_was_in_view_is_no_lapse(guarded, theirs):
    pull(guarded, theirs)
    supersede(guarded)
    pull(theirs, guarded)
    theirs.mnema("link", "ADR-1", "src/late", *REFUSES)

    assert reported(theirs) == []


def test_a_guard_on_a_proposal_is_no_lapse(project, teammate):
    rejected, replaced = (project.decide(title, accept=False) for title in ("One", "Two"))
    project.commit()
    theirs = project.clone("theirs", teammate)
    for id in (rejected, replaced):
        theirs.mnema("link", id, "src/tax", *REFUSES)
    project.mnema("decision", "move", "reject", rejected, "--note", "No.")
    supersede(project, replaced)
    pull(theirs, project)

    assert reported(theirs) == []


def test_a_lapse_whose_successor_was_rejected_goes_to_another_decision(guarded, theirs):
    new = guarded.decide("Maybe", accept=False)
    guarded.mnema("decision", "supersede", "ADR-1", new, "--reason", "Try.", "--lift-guards")
    guarded.mnema("decision", "move", "reject", new, "--note", "No.")
    pull(guarded, theirs)
    [report] = reported(guarded)

    guarded.mnema(*command(report.replace("NEW", "ADR-3"), "carry"))
    assert (guarded.verdict("src/tax"), reported(guarded)) == ("refuse", [])


def test_a_private_guard_lapses_only_when_superseded_out_of_its_sight(guarded, theirs):
    for label in ("ADR-2", "ADR-3"):
        guarded.mnema("link", label, f"mine/{label}", *REFUSES, "--scope", "private")
    supersede(guarded, "ADR-2")
    before = guarded.git("rev-parse", "HEAD").strip()
    supersede(theirs, "ADR-3")
    pull(guarded, theirs)
    [report] = reported(guarded)

    guarded.mnema(*command(report, "carry"))
    assert (guarded.verdict("mine/ADR-3"), reported(guarded)) == ("refuse", [])
    assert guarded.git("status", "--porcelain") == ""
    guarded.git("switch", "-q", "--detach", before)
    assert guarded.verdict("mine/ADR-3") == "refuse"


def test_a_private_guard_lapses_when_its_owner_supersedes_in_another_clone(guarded):
    guarded.commit()
    elsewhere = guarded.clone("elsewhere")
    guarded.mnema("link", "ADR-3", "mine", *REFUSES, "--scope", "private")
    supersede(elsewhere, "ADR-3", "--carry")
    pull(guarded, elsewhere)

    [report] = reported(guarded)
    assert "no longer refuses writes to mine" in report


@pytest.mark.parametrize("scope", ["public", "private"])
@pytest.mark.parametrize("way_out", ["accept", "drop"])
def test_a_guard_lapses_when_its_successors_acceptance_is_reverted(project, scope, way_out):
    old, new = project.decide("Old"), project.decide("New", accept=False)
    project.mnema("link", old, "src/tax", *REFUSES, "--scope", scope)
    project.commit()
    project.mnema("decision", "move", "accept", new, "--note", "Yes.")
    accepted = project.commit()
    project.mnema("decision", "supersede", old, new, "--reason", "Newer.", "--carry")
    project.commit()
    assert reported(project) == []
    project.git("revert", "--no-edit", accepted)

    [report] = reported(project)
    assert f"{LAPSED}: it is superseded by a decision that is not accepted here" in report
    project.mnema(*command(report, way_out))
    assert reported(project) == []
    assert project.verdict("src/tax") == {"accept": "refuse", "drop": "none"}[way_out]


@pytest.mark.parametrize("scope", ["public", "private"])
def test_guards_that_a_person_agreed_to_lift_are_no_lapse(project, scope):
    old, new = project.decide("Old"), project.decide("New", accept=False)
    project.mnema("link", old, "src/tax", *REFUSES, "--scope", scope)
    project.mnema("decision", "supersede", old, new, "--reason", "Try.", "--lift-guards")

    assert reported(project) == []
    public = b"".join(segment.read_bytes() for segment in project.segments())
    assert (b"guards-lifted" in public) == (scope == "public")
    assert "its guards were lifted on purpose\n" in project.mnema("show", old).out


@pytest.mark.parametrize("ending", ["reject", "supersede"])
@pytest.mark.parametrize("accepted_first", [True, False])
def test_a_guard_lapses_when_its_acceptance_crosses_an_ending(
    project, teammate, ending, accepted_first
):
    proposal, other = project.decide("Tax", accept=False), project.decide("Other")
    project.mnema("link", proposal, "src/tax", *REFUSES)
    project.commit()
    theirs = project.clone("theirs", teammate)
    accept = ["move", "accept", proposal, "--note", "Yes."]
    end = {
        "reject": ["move", "reject", proposal, "--note", "No."],
        "supersede": ["supersede", proposal, other, "--reason", "No."],
    }[ending]
    for clone, words in [(project, accept), (theirs, end)][:: 1 if accepted_first else -1]:
        clone.mnema("decision", *words)
        clone.commit()
    pull(project, theirs)

    [report] = reported(project)
    assert f"{LAPSED}: one branch accepted it while another ended it" in report
    project.mnema(*command(report.replace("NEW", other), "carry"))
    assert (project.verdict("src/tax"), reported(project)) == ("refuse", [])
