"""`decision accept`, `reject` and `show` on several decisions, and `record` at a terminal."""

from pathlib import Path

import pytest

from mnema.sdk import short
from terminals import at_terminal, script


@pytest.fixture
def waiting(project):
    """ADR-2 is accepted. ADR-1, ADR-3 and ADR-4, which has a guard, are proposed."""
    project.decide("One", accept=False)
    project.decide("Two")
    project.decide("Three", accept=False)
    project.decide("Four", "--refuses", "src", accept=False)
    return project


def labels(items):
    return " ".join(item["label"].replace("ADR-", "") for item in items)


def proposed(clone):
    return labels(clone.json("decision", "list", "--state", "proposed")["decisions"])


def test_decisions_are_named_as_people_type_them(waiting):
    private = waiting.decide("Mine", "--scope", "private")
    waiting.decide("Everywhere", "--scope", "global")

    for typed in ("ADR-2..ADR-4", "2..4", "ADR-2-4", "adr2-adr4", "2-99", "2,3 ADR-4 3"):
        assert labels(waiting.json("decision", "show", *typed.split())["decisions"]) == "2 3 4"
    for typed in ("private:1..3", "private:1", short(private), private):
        assert labels(waiting.json("decision", "show", typed)["decisions"]) == "private:1"
    assert labels(waiting.json("decision", "show", "--all")["decisions"]) == "1 2 3 4 private:1"
    assert waiting.mnema("decision", "show", "4").out == waiting.mnema("show", "ADR-4").out


def test_a_selection_with_any_fault_moves_nothing(waiting):
    for typed, said in {
        "": "or else give --all",
        "1 --all": "or else give --all",
        "1 2": "it is accepted, not proposed",
        "1 9": "no decision is called '9'",
        "1 7..9": "no decision is in the range",
        "4..1": "runs backwards",
        "1..private:4": "one tree",
        "1..4 --which bot": "person",
    }.items():
        assert said in waiting.mnema("decision", "accept", *typed.split(), "--note=A", code=1).err
    assert "--note WHY" in waiting.mnema("decision", "reject", "1", code=1).err
    assert proposed(waiting) == "1 3 4"


def test_a_range_and_all_pass_over_what_is_not_proposed(waiting):
    waiting.decide("Everywhere", "--scope", "global", accept=False)

    done = waiting.json("decision", "reject", "1..2", "--reason", "No")
    assert (labels(done["moved"]), labels(done["passed_over"])) == ("1", "2")
    said = waiting.mnema("decision", "accept", "--all", "--note", "Yes").out
    assert "Passed over as not proposed: ADR-1 (rejected), ADR-2 (accepted)." in said
    assert (proposed(waiting), waiting.verdict("src")) == ("global:1", "refuse")
    assert "nothing was written" in waiting.mnema("decision", "accept", "--all").out


def test_a_range_refuses_a_label_that_two_proposals_share(project):
    project.commit()
    project.git("switch", "-q", "-c", "other")
    project.decide("Theirs", accept=False)
    project.commit()
    project.git("switch", "-q", "main")
    project.decide("Ours", accept=False)
    project.commit()
    project.git("merge", "-q", "--no-edit", "other")

    assert "Theirs" in project.mnema("decision", "accept", "1..2", "--note", "A", code=1).err
    assert proposed(project) == "1 1"


def test_the_hook_refuses_an_agent_any_selection_that_holds_a_guard(waiting):
    for typed, decision in {
        "accept --reason Yes 4": "deny",
        "accept ADR-1..ADR-4 --note Yes": "deny",
        "accept --all --note Yes": "deny",
        "move accept --reason Yes ADR-4": "deny",
        "accept 1..3 --note 4": None,
        "reject --all --note No": None,
    }.items():
        assert waiting.before_command(f"mnema decision {typed}").decision == decision, typed


def test_a_terminal_asks_why_after_showing_what_it_would_accept(waiting):
    said = at_terminal(waiting, "decision", "accept", "3..4", typed="We agreed.\n")

    assert said.index("ADR-4 refuses writes to src once accepted") < said.index("Why accept them")
    assert "accepted: We agreed." in waiting.mnema("show", "ADR-4").out


def test_record_opens_the_editor_only_for_a_person_at_a_terminal(project, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    fill = "text.replace('Markdown -->', 'Markdown -->\\nThey drift.')"
    fill += ".replace('line -->', 'line -->\\n' + os.environ.get('TITLE', ''))"
    source = f"text = open(sys.argv[1]).read()\nopen(sys.argv[1], 'w').write({fill})"
    env, record = {"VISUAL": script(tmp_path, source)}, ("decision", "record")

    assert "needs a rationale" in project.mnema(*record, "Cents", env=env, code=1).err
    assert "Missing argument 'TITLE'" in project.mnema(*record, env=env, code=1).err
    assert "needs a rationale" in at_terminal(project, *record, "A", "--which=b", env=env, code=1)
    at_terminal(project, *record, "Cents", "--rule", "Count cents.", env=env)
    at_terminal(project, *record, env=env | {"TITLE": "No floats"})
    refused = at_terminal(project, *record, "Dated", "--valid-until", "never", env=env, code=1)

    first, second = project.json("decision", "list")["decisions"]
    assert (first["title"], first["rule"], first["body"]) == (
        "Cents",
        "Count cents.",
        "They drift.",
    )
    assert (second["title"], second["body"]) == ("No floats", "They drift.")
    assert "They drift." in Path(refused.split("kept in ")[1].strip()).read_text()
