import pytest

from mnema.sdk import cli


def states(clone):
    return {each["adr"]: each["state"] for each in clone.json("decision", "list")["decisions"]}


def test_decision_binds_only_once_accepted(project):
    made = project.json(
        "decision", "record", "Use cents", "Floats drift.", "--alternatives", "Text"
    )
    project.mnema("link", "ADR-1", "src/billing", "--rel", "refuses-a-write")
    assert project.verdict("src/billing/a.py") == "none"

    project.mnema("decision", "move", "accept", "ADR-1", "--note", "Agreed in review.")

    (listed,) = project.json("decision", "list")["decisions"]
    wanted = {"id": made["id"], "adr": "ADR-1", "title": "Use cents", "state": "accepted"}
    assert wanted.items() <= listed.items()
    why = project.json("why", "src/billing/a.py")
    assert why["verdict"] == "refuse"
    assert [rule["id"] for rule in why["rules"]] == [made["id"]]
    shown = project.mnema("show", "ADR-1").out
    assert all(each in shown for each in ("Floats drift.", "Text", "Agreed in review.", "billing"))


def test_same_text_returns_the_existing_entry(project):
    first = project.decide("Caf\u00e9 prices are cents")
    before = project.json("status")["events"]
    assert project.decide("Cafe\u0301 prices are cents") == first
    assert project.json("status")["events"] == before


@pytest.mark.parametrize("said", [("", "Why."), ("\u200b", "Why."), ("...", "Why."), ("Title",)])
def test_decision_with_no_content_is_refused(project, said):
    project.mnema("decision", "record", *said, code=1)
    assert states(project) == {}


def test_moving_several_moves_all_or_none(project):
    project.decide("One", accept=False)
    project.decide("Two")
    refused = project.mnema("decision", "move", "reject", "ADR-1", "ADR-2", "--note", "No.", code=1)
    assert "it is accepted" in refused.err
    assert states(project) == {"ADR-1": "proposed", "ADR-2": "accepted"}


def test_label_or_short_id_stands_for_the_id(project):
    id = project.decide("One")
    for name in (id, id[-8:], id[:13], id.upper(), "adr-1", "ADR-001"):
        assert project.json("show", name)["id"] == id
    assert "mnema decision list" in project.mnema("show", "ADR-9", code=1).err


def test_label_that_two_branches_used_is_refused_with_candidates(project):
    project.commit()
    ids = []
    for branch in ("left", "right"):
        project.git("switch", "-qc", branch, "main")
        ids.append(project.decide(f"Go {branch}"))
        project.commit()
    project.git("merge", "--no-edit", "left")

    refused = project.mnema("show", "ADR-1", code=1).err

    assert all(each in refused for each in (ids[0][-8:], ids[1][-8:], "Go left", "Go right"))
    assert project.json("show", project.decide("Go on"))["adr"] == "ADR-3"


def test_superseding_offers_to_carry_the_addresses(guarded):
    guarded.decide("Keep money as decimals")
    said = guarded.mnema("decision", "supersede", "ADR-1", "ADR-4", "--reason", "Tax.").out
    assert "no longer refuses writes to src/billing" in said
    assert guarded.verdict("src/billing") == "none"

    guarded.mnema(*said.rpartition(": mnema ")[2].split())

    assert [rule["adr"] for rule in guarded.json("why", "src/billing")["rules"]] == ["ADR-4"]
    assert "replaced by ADR-4 Keep money as decimals" in guarded.mnema("show", "ADR-1").out
    assert "replaces ADR-1 Keep money as integer cents" in guarded.mnema("show", "ADR-4").out


@pytest.mark.parametrize(("answer", "verdict"), [(True, "refuse"), (False, "none")])
def test_superseding_at_a_terminal_asks_about_the_addresses(guarded, monkeypatch, answer, verdict):
    monkeypatch.setattr(cli, "at_terminal", lambda: True)
    monkeypatch.setattr("click.confirm", lambda question, default: answer)

    said = guarded.mnema("decision", "supersede", "ADR-1", "ADR-3", "--reason", "Tax.").out

    assert said.startswith("ADR-1 refuses writes to src/billing.")
    assert guarded.verdict("src/billing") == verdict


@pytest.mark.parametrize("carry", [(), ("--carry",)])
def test_a_proposed_successor_lifts_guards_only_on_a_persons_yes(guarded, carry):
    guarded.decide("Keep money as decimals", accept=False)
    guarded.decide("Next century", "--valid-from", "2999-01-01")
    supersede = "decision", "supersede", "--reason", "Tax.", *carry

    for successor in ("ADR-4", "ADR-5"):
        refusal = guarded.mnema(*supersede, "ADR-1", successor, code=1).err
        assert "refuses writes to src/billing" in refusal
        assert "--lift-guards" in refusal
    confirmed = *supersede, "ADR-1", "ADR-4", "--lift-guards"
    assert "person's act" in guarded.mnema(*confirmed, "--which", "bot", code=1).err
    assert guarded.verdict("src/billing") == "refuse"

    guarded.mnema(*supersede, "ADR-3", "ADR-4")
    guarded.mnema(*confirmed)
    assert guarded.verdict("src/billing") == "none"
    guarded.mnema("decision", "move", "accept", "ADR-4", "--note", "Yes.")
    assert guarded.verdict("src/billing") == ("refuse" if carry else "none")


@pytest.mark.parametrize(("typed", "verdict"), [("\n", "refuse"), ("y\ny\n", "none")])
def test_a_terminal_asks_before_lifting_guards(guarded, monkeypatch, typed, verdict):
    monkeypatch.setattr(cli, "at_terminal", lambda: True)
    guarded.decide("Keep money as decimals", accept=False)
    supersede = "decision", "supersede", "ADR-1", "ADR-4", "--reason", "Tax."

    assert "Lift these now? [y/N]" in guarded.mnema(*supersede, stdin=typed, code=None).out
    assert guarded.verdict("src/billing") == verdict


@pytest.mark.parametrize("successor", ["ADR-1", "ADR-2", "private:ADR-1"])
def test_successor_must_be_another_live_decision_of_the_same_tree(project, successor):
    project.decide("One")
    project.decide("Two", accept=False)
    project.mnema("decision", "move", "reject", "ADR-2", "--note", "No.")
    project.decide("Mine", "--scope", "private")
    project.mnema("decision", "supersede", "ADR-1", successor, "--reason", "Newer.", code=1)
    assert project.json("show", "ADR-1")["state"] == "accepted"


def test_windows_line_ends_are_stored_as_any_other(project):
    project.mnema("decision", "record", "A title", "One\r\nTwo")

    assert project.json("show", "ADR-1")["rationale"] == "One\nTwo"
