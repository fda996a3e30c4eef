import time

import pytest

from mnema.plugin import BeforeCommand, BeforeWrite
from mnema.sdk import Project, installed_plugins
from mnema_features.rules.held_writes import held_writes


def held(clone):
    with Project.find(str(clone.root), installed_plugins()) as project:
        return {one.target: [grant.said for grant in one.grants] for one in held_writes(project)}


@pytest.fixture
def stopped(guarded):
    guarded.mnema("link", "ADR-2", "git push", "--rel", "asks-before-a-command")
    for path in ("db/1.sql", "db/1.sql", "src/billing/a.py", "docs/a.md"):
        guarded.ask(BeforeWrite((path,)), can_ask=False)
    guarded.ask(BeforeCommand("git push origin main"), can_ask=False)
    return guarded


def test_what_an_approval_would_lift_is_listed_once_and_newest_first(stopped):
    reason = ['ADR-2 "Migrations are reviewed"']

    assert list(held(stopped).items()) == [("git push", reason), ("db/1.sql", reason)]


def test_what_was_approved_or_written_since_is_not_listed(stopped):
    stopped.mnema("approve", "git push")
    assert list(held(stopped)) == ["db/1.sql"]

    stopped.write("db/1.sql", "The host asked, and the person agreed.")

    assert held(stopped) == {}


def test_an_old_stop_is_not_listed(stopped, monkeypatch):
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)

    assert held(stopped) == {}
