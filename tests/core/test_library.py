"""`mnema.open`: the record from Python."""

import pytest

import mnema
from forge import swap


@pytest.fixture
def record(guarded):
    with mnema.open(guarded.root) as opened:
        yield opened


def test_a_person_decides_and_accepts(guarded, record):
    proposed = record.decide("Use UTC", "Clocks differ.", alternatives="CET", refuses="lib")

    assert (proposed.adr, proposed.state, proposed.which) == ("ADR-4", "proposed", None)
    assert (proposed.body, proposed.alternatives) == ("Clocks differ.", "CET")
    assert record.decisions("proposed") == [proposed]
    assert record.why("lib/a.py").verdict == "none"

    accepted = record.accept("ADR-4", "Agreed.")

    assert accepted.in_force
    assert record.get(proposed.id) == accepted
    assert len(record.decisions()) == 4
    assert guarded.verdict("lib/a.py") == "refuse"


def test_why_gives_the_verdict_and_its_rules(guarded, record):
    verdicts = [record.why(path).verdict for path in ("db/1.sql", guarded / "docs/a.md", "a.py")]
    (rule,) = record.why("src/billing/a.py").rules

    assert verdicts == ["ask", "governs", "none"]
    assert (rule.adr, rule.address, rule.verdict) == ("ADR-1", "src/billing", "refuse")


def test_a_note_is_private_and_can_be_found(record):
    note = record.note("The staging queue drains slowly", recall="staging", at="db")

    assert note.scope == "private"
    assert record.search("queue") == [note]
    assert len(record.search("reason", limit=2)) == 2


def test_each_call_sees_what_others_have_written(guarded, record):
    record.decisions()
    guarded.decide("Use UTC")

    assert record.get("ADR-4").title == "Use UTC"


def test_verify_names_a_change(guarded, record):
    assert record.verify().ok
    swap(guarded.segments()[0], b"integer cents", b"binary floats")

    verification = record.verify()

    assert not verification.ok
    assert verification.problems[0].startswith("public: ")


def test_an_agent_signs_its_name_and_cannot_set_a_guard(guarded):
    with mnema.open(guarded.root, agent="bot") as record:
        assert record.decide("Use UTC", "Clocks differ.").which == "bot"
        assert record.note("The queue drains slowly").which == "bot"
        with pytest.raises(mnema.MnemaError, match="a person's act"):
            record.decide("Freeze lib", "It is done.", refuses="lib", accept="Yes.")

    assert guarded.verdict("lib/a.py") == "none"


def test_an_unknown_id_is_refused(record):
    with pytest.raises(mnema.MnemaError, match="ADR-9"):
        record.get("ADR-9")


def test_a_folder_with_no_project_is_refused(repo):
    with pytest.raises(mnema.MnemaError, match="mnema init"):
        mnema.open(repo.root)
