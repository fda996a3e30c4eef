"""`mnema review` edits, goes back, takes the rest in bulk, and shows what agents did alone."""

import signal
import subprocess
import sys

import pytest

from mnema_features.review import walk

BOT = "--which", "bot"
TITLES = "Use SQLite", "Deploy on Fridays", "Indent with tabs"


def propose(project, titles=TITLES):
    for title in titles:
        project.decide(title, accept=False)


def states(project):
    return [one["state"] for one in project.json("decision", "list")["decisions"]]


def test_going_back_changes_an_answer_and_leaves_no_trace_of_the_first(project):
    propose(project)

    shown = project.mnema("review", stdin="aabbrsq").out

    assert "You chose to accept it" in shown
    assert states(project) == ["rejected", "proposed", "proposed"]
    assert "accepted" not in str(project.json("timeline")["events"][-2:])


def test_the_rest_is_taken_in_bulk_but_for_what_needs_a_look(project):
    propose(project, [*TITLES[:2], "Use the SQLite"])
    project.decide("Frozen", "--refuses", "db", accept=False)
    propose(project, TITLES[2:])

    project.mnema("review", stdin="tnq")
    assert set(states(project)) == {"proposed"}
    shown = project.mnema("review", stdin="tyaqa").out

    assert 'This looks like ADR-3 "Use the SQLite" (proposed)' in shown
    assert states(project) == ["accepted", "accepted", "proposed", "proposed", "accepted"]


def test_a_proposal_is_edited_and_then_accepted(project, editor):
    propose(project, TITLES[:1])
    editor("text.replace('SQLite', 'DuckDB', 1)")

    project.mnema("review", stdin="ea")

    shown = project.json("show", "ADR-1")
    assert (shown["title"], shown["state"]) == ("Use DuckDB", "accepted")


def test_an_edited_note_keeps_its_cues(project, editor):
    project.mnema("memory", "The linter is slwo", "--recall", "linter", *BOT)
    editor("text.replace('slwo', 'slow')")

    project.mnema("review", stdin="ek")

    [note] = project.json("notes")["notes"]
    assert note["text"] == "The linter is slow"
    assert "linter" in [link["target"] for link in project.json("show", note["id"])["links"]]
    assert project.json("review")["waiting"] == []


def test_a_proposed_amendment_is_edited(project, editor):
    project.decide("Use SQLight")
    project.mnema("decision", "amend", "ADR-1", "--title", "Use sqlite", *BOT)
    editor("text.replace('Use sqlite', 'Use SQLite')")

    project.mnema("review", stdin="e")

    assert project.json("show", "ADR-1")["title"] == "Use SQLite"
    assert project.json("review")["changes"] == []


def test_proposals_to_renumber_and_to_readdress_are_carried_out(project):
    project.decide("Cents", "--refuses", "src/billing")
    project.mnema("decision", "renumber", "ADR-1", "--to", "7", *BOT)
    project.mnema("readdress", "src/billing", "src/pay", *BOT)
    assert project.verdict("src/pay/a.py") == "none"

    assert "ADR-1 refuses writes to src/pay" in project.mnema("review", stdin="aa").out

    assert [rule["label"] for rule in project.json("why", "src/pay/a.py")["rules"]] == ["ADR-7"]
    assert project.json("review")["changes"] == []


def test_what_an_agent_accepted_waits_until_a_person_has_seen_it(project):
    for title in TITLES:
        project.decide(title, *BOT)

    assert "An agent put this in force by itself" in project.mnema("review", stdin="krs").out

    assert states(project) == ["accepted", "retired", "accepted"]
    assert [one["title"] for one in project.json("review")["waiting"]] == [TITLES[2]]
    project.mnema("decision", "amend", "ADR-1", "--title", "Use files", *BOT)
    assert project.json("show", "ADR-1")["title"] == TITLES[0]


@pytest.mark.parametrize(("key", "state"), [("k", "superseded"), ("r", "accepted")])
def test_so_does_what_an_agent_superseded(project, key, state):
    old, new = project.decide(TITLES[0]), project.decide(TITLES[1])
    project.mnema("decision", "supersede", old, new, "--reason", "Mine.", *BOT)

    assert "an agent ended it, in favour of ADR-2" in project.mnema("review", stdin=key).out

    assert states(project)[0] == state
    assert project.json("review")["waiting"] == []


def test_an_answer_does_not_count_for_what_changed_after_it_was_shown(project, monkeypatch):
    propose(project, TITLES[:1])

    def accept_while_an_agent_adds_a_guard(choices):
        project.run("mnema", "link", "ADR-1", ".", "--rel", "refuses-a-write", *BOT, code=0)
        return "accept"

    monkeypatch.setattr(walk, "_ask", accept_while_an_agent_adds_a_guard)

    assert "changed after it was shown" in project.mnema("review").out
    assert states(project) == ["proposed"]


def test_answers_survive_a_closed_terminal(project):
    propose(project)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    command = [sys.executable, "-m", "mnema", "review"]
    with subprocess.Popen(
        command, cwd=project.root, env=project.person.env, text=True, **pipes
    ) as running:
        running.stdin.write("a")
        running.stdin.flush()
        next(line for line in running.stdout if line.startswith("2 of 3"))
        running.send_signal(signal.SIGHUP)
        running.wait(60)

    assert states(project) == ["accepted", "proposed", "proposed"]
