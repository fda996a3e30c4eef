"""A rule that governs a path lets the write through and brings its rationale."""

import pytest

from scenes.day import SCOPES, day
from scenes.shop import WORDS, WRITTEN


@pytest.mark.holds("rules")
@pytest.mark.parametrize("scope", SCOPES)
def test_rationale_arrives_once_beside_a_governed_write(stage, scope):
    session, project = stage(day, scope)

    assert project.read("docs/new.md") == WRITTEN
    assert WORDS.why not in session.context["refused"]
    assert WORDS.cited_in(session.after["governed"])
    assert session.context["governed again"].count(WORDS.why) == 1
    assert WORDS.why not in stage(day, None).session.after["governed"]
