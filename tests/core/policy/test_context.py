"""What a context remembers of a session, and what a plugin may answer."""

from types import SimpleNamespace

import pytest

from forge import Record
from mnema.plugin import Answer, Snippet
from mnema.policy import plugin_calls
from mnema.policy.context import Context
from mnema.sdk import Project, installed_plugins
from mnema.session.moments import Session


@pytest.fixture
def context(tmp_path):
    Record(tmp_path / ".mnema").tail()
    with Project(str(tmp_path), installed_plugins()) as project:

        def make(id="one", **options):
            return Context(project, None, "claude", Session(id, project.root, **options))

        yield make


@pytest.mark.parametrize("later", ["", "longer"])
def test_a_write_counts_as_judged_until_its_file_changes(context, tmp_path, later):
    (file := tmp_path / "a").write_text("text")
    assert not context().was_judged("a", 0)
    context().note_judged(["a"])
    assert [context().was_judged("a", since) for since in (0, 1 << 62)] == [True, False]
    file.write_text(later)
    assert not context().was_judged("a", 0)


def test_state_lasts_for_one_session(context):
    context().state("plugin").add("key")

    assert ["key" in context(id).state("plugin") for id in ("one", "two")] == [True, False]


def test_the_free_share_of_the_window(context):
    sessions = {"used": 25, "window": 100}, {"used": 50_000}, {}

    assert [context(**each).free_context_share() for each in sessions] == [0.75, 0.75, None]


def test_the_agents_run_is_its_session(context):
    assert [context(id).actor.run for id in ("one", "")] == ["one", None]


def test_outside_a_session_a_person_can_be_asked(context):
    assert Context(context().project).session.can_ask


@pytest.mark.parametrize("snippet", [Snippet(b"bytes"), SimpleNamespace(text="text")])
def test_a_plugins_snippets_must_be_snippets_of_text(snippet):
    with pytest.raises(TypeError, match="Snippets of text"):
        plugin_calls._checked(Answer(snippets=[snippet]), advisory=False)
