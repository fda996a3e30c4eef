"""Who may sign."""

import pytest

from forge import BEN, Record
from record_cases import STORIES, bot


@pytest.mark.parametrize("story", STORIES)
def test_authority(tmp_path, story):
    record = Record(tmp_path / "record")
    refusal, play = STORIES[story]
    play(record.tail())
    assert [code for code, *_ in record.problems()] == ["enrolment"] * bool(refusal)
    assert all(refusal in each.message for each in record.verify().problems)


def test_what_a_retired_agent_signed_is_noted_and_attested(tmp_path):
    ana = Record(tmp_path / "record").tail()
    ana.enrol_agent(BEN)
    bot(ana)
    ana.retire_agent(BEN)
    assert [note.message for note in ana.record.verify().notes] == [
        "retired; what it signed before stands",
        "agents' events: 0 declared, 1 attested",
    ]
