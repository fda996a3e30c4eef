"""What a person tells Claude Code reaches the record, and from there Codex."""

import pytest

from scenes.lesson import NAMED, UNADOPTED, UNNAMED, lesson
from scenes.shop import WRITTEN

SETTLED = "not in the record yet"


@pytest.mark.holds("question")
@pytest.mark.hosts("claude")
def test_answered_question_gets_a_reminder(stage):
    after = stage(lesson).session["claude"].after

    assert "SQLite" in after["question"]
    assert after["question"].count(SETTLED) == 1
    assert "Redis" in after["switched off"]
    assert SETTLED not in after["switched off"]


@pytest.mark.holds("server")
@pytest.mark.hosts("claude")
def test_corrections_become_a_skill_that_codex_has_before_it_writes(stage):
    sessions, project = stage(lesson)
    codex = sessions["codex"]

    assert NAMED.taught_in(codex.opening)
    assert project.read(f"{NAMED.tag}/new.py") == WRITTEN
    assert UNADOPTED.skill in project.mnema("skill", "list")
    assert UNADOPTED.skill not in codex.requests[-1].text
    assert not UNADOPTED.taught_in(codex.requests[-1].text)


@pytest.mark.hosts("claude")
def test_skill_that_no_prompt_cues_is_named_first_and_arrives_with_the_write(stage):
    codex = stage(lesson).session["codex"]

    assert UNNAMED.skill in codex.opening
    assert not UNNAMED.taught_in(codex.context[NAMED.tag])
    assert UNNAMED.taught_in(codex.after[UNNAMED.tag])
