"""`mnema check`, and `mnema ci --run-checks`."""

import os

from mcp_client import TOKEN
from mnema.plugin import BeforeCommand
from mnema.plugins.cache import installed_plugins
from mnema.sdk import Actor, Project, Transaction


def listed(project):
    return [
        (c["label"], c["in_force"], c["trusted"]) for c in project.json("check", "list")["checks"]
    ]


def events(project, start):
    found = project.json("timeline", "--limit", "500")["events"]
    return [event for event in found if event["kind"].startswith(start)]


def test_trust_is_for_one_exact_command_in_one_clone(checked, runs):
    again = checked.clone("again")
    assert "was skipped: it is not trusted" in again.mnema("check", "run", code=1).out
    assert "not trusted" in again.mnema("doctor", code=None).out
    assert runs() == 0

    again.mnema("check", "trust")
    again.mnema("check", "run")
    checked.mnema("check", "declare", "ADR-1", "--", "touch", "../other")
    checked.commit()
    again.git("pull", "-q")

    assert again.json("check", "run", code=1)["checks"][0]["result"] == "skipped"
    assert not (checked / "../other").exists()
    checked.mnema("check", "trust", "ADR-1", "--revoke")
    assert listed(checked) == [("ADR-1", True, False)]


def test_an_agent_only_proposes(checked):
    checked.decide("Tests pass", accept=False)
    checked.mnema("check", "declare", "ADR-2", "--which", "bot", "--", "true")
    assert listed(checked) == [("ADR-1", True, True), ("ADR-2", False, False)]

    for command in (
        "check declare ADR-1 -- true",
        "check withdraw ADR-1",
        "check trust ADR-2",
        "decision move accept ADR-2 --note Yes",
        "decision supersede ADR-1 ADR-2 --reason No",
        "ci --base HEAD --run-checks",
    ):
        assert checked.ask(BeforeCommand(f"mnema {command}")).verdict == "refuse"
        assert "person" in checked.mnema(*command.split(), code=1, env={"CLAUDECODE": "1"}).err
    assert checked.ask(BeforeCommand("touch .git/mnema/.trusted-checks/a")).verdict == "refuse"


def test_anyone_withdraws_a_check_and_ci_shows_it(checked, teammate):
    theirs = checked.clone("theirs", teammate)

    theirs.mnema("check", "withdraw", "ADR-1")

    assert listed(theirs) == []
    theirs.commit()
    assert theirs.json("ci", "--base", "HEAD~", code=1)["findings"][0]["code"] == "unlinked"
    assert "no check" in theirs.mnema("check", "withdraw", "ADR-1", code=1).err


def test_a_check_goes_with_its_decision(checked):
    checked.decide("Code is linted harder")
    checked.mnema("decision", "supersede", "ADR-1", "ADR-2", "--reason", "More.", "--carry")

    assert listed(checked) == [("ADR-2", True, True)]


def test_a_bare_declaration_counts_only_from_a_person(project):
    ids = [project.decide(title) for title in ("By a person", "By an agent")]
    with Project(str(project.root), installed_plugins()) as opened:
        for id, which in zip(ids, (None, "bot"), strict=True):
            with Transaction(opened, Actor(which)) as transaction:
                transaction.add("public", "check.declared", id, {"command": "true"})

    assert listed(project) == [("ADR-1", True, False), ("ADR-2", False, False)]
    project.mnema("check", "withdraw", "ADR-1")
    assert listed(project) == [("ADR-2", False, False)]


def test_no_shell_reads_a_check(checked):
    for argv in (["make lint"], ["make", "&&", "make"], ["A=1", "make"], ["make", ""]):
        checked.mnema("check", "declare", "ADR-1", "--", *argv, code=1)
    failures = {
        ("no-such-program",): "could not start",
        ("sh", "-c", "sleep 60 & sleep 60"): "did not end in 0.3 s",
        ("test", "$HOME", "=", str(checked.person.home)): "failed with exit code 1",
    }
    for argv, failure in failures.items():
        checked.mnema("check", "declare", "ADR-1", "--", *argv)
        assert failure in checked.mnema("check", "run", "--timeout", "0.3", code=1).out


def test_a_checker_key_signs_the_results(checked):
    anchor = checked.json("key", "list")["anchor"]
    request = checked.json("key", "request", "--anchor", anchor, "--checker")
    run = "check", "run", "--key", request["file"]
    assert "no checker's" in checked.mnema(*run, code=1).err
    checked.mnema("key", "enroll", "--checker", request["line"])
    passed_at = checked.commit()
    checked.mnema(*run)
    checked.write("src/a.py", f"BAD {TOKEN}")
    assert "commit or stash" in checked.mnema(*run, code=1).err
    failed_at = checked.commit()

    checked.mnema(*run, code=1)

    declared, passed, failed = events(checked, "check.")
    assert (declared["payload"]["command"], declared["payload"]["args"][0]) == ("sh", "-c")
    assert (passed["kind"], passed["payload"]["commit"]) == ("check.passed", passed_at)
    assert (failed["kind"], failed["payload"]["commit"]) == ("check.failed", failed_at)
    assert failed["who"] != anchor
    assert failed["payload"]["output"].startswith("[left out")
    assert checked.json("verify")["level"] == "fully-signed"


def test_ci_runs_the_checks_of_the_base(checked, teammate, runs):
    theirs = checked.clone("theirs", teammate)
    ci = "ci", "--base", "origin/main"
    theirs.write("README.md", "BAD")
    assert theirs.json(*ci, "--run-checks")["findings"] == []
    theirs.write("src/a.py", "x = 2\n")
    assert [f["code"] for f in theirs.json(*ci)["findings"]] == ["check-skipped"]
    assert runs() == 0
    assert len(theirs.json(*ci, "--run-checks")["checks_passed"]) == 1

    theirs.write("src/a.py", "BAD")
    theirs.mnema("check", "declare", "ADR-1", "--", "touch", os.path.join("..", "ran"))
    theirs.commit()

    found = theirs.json(*ci, "--run-checks", code=1)["findings"]
    assert [finding["code"] for finding in found] == ["unlinked", "check"]
    assert "src/a.py:BAD" in found[1]["message"]
    assert not (theirs / "../ran").exists()
    assert "a check does" in theirs.mnema(*ci, "--run-checks", "--approved-by", "A", code=1).out
    assert "not those" in theirs.mnema(*ci, "--head", "HEAD~", "--run-checks", code=1).err
    theirs.write("src/a.py", "Mended, and not committed.")
    assert "not those" in theirs.mnema(*ci, "--head", "HEAD", "--run-checks", code=1).err
