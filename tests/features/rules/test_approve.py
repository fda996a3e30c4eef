import json
import time

import pytest

from mnema.policy import approvals
from mnema.project.project import Project
from mnema.sdk import installed_plugins
from mnema_features.rules.why import why


def codex_write(project, path):
    payload = installed_plugins().host("codex").example(path, str(project.root))
    return project.run("mnema-hook", "codex", stdin=json.dumps(payload)).json.get(
        "hookSpecificOutput", {}
    )


def held(project, path):
    return codex_write(project, path).get("permissionDecision") == "deny"


def test_an_approval_lets_the_retry_through_and_nothing_else(guarded):
    guarded.commit()
    assert (
        "`mnema approve db/1.sql`" in codex_write(guarded, "db/1.sql")["permissionDecisionReason"]
    )

    guarded.mnema("approve", "db/1.sql")

    assert not held(guarded, "db/1.sql")
    assert held(guarded, "db/2.sql")
    assert guarded.git("status", "--porcelain") == ""
    assert guarded.json("verify")["ok"]


@pytest.mark.parametrize(
    "options", [{"env": {"CODEX_THREAD_ID": "1"}}, {"env": {"GEMINI_CLI": "1"}}]
)
def test_an_agent_cannot_approve(guarded, options):
    assert "a person's act" in guarded.mnema("approve", "db", code=1, **options).err
    guarded.mnema(
        "link", "ADR-2", "db", "--rel", "approves", "--scope", "private", code=None, **options
    )

    assert held(guarded, "db/1.sql")


def test_an_approval_never_lifts_a_refusal_or_a_later_rule(guarded):
    assert "never lifts" in guarded.mnema("approve", "src/billing/a.py", code=1).err
    guarded.mnema("approve", "db")
    guarded.decide("Seeds are frozen", "--refuses", "db/seeds")
    guarded.decide("Views are reviewed", "--asks", "db/views")

    assert [held(guarded, path) for path in ("db/a", "db/seeds/a", "db/views/a")] == [
        False,
        True,
        True,
    ]


def test_an_approval_expires(guarded, monkeypatch):
    guarded.mnema("approve", "db")
    with Project(str(guarded.root), installed_plugins()) as project:
        assert why(project, "db", project.root).notes == ["A person has approved it for now."]
        later = time.time() + 60 * approvals.MINUTES + 5
        monkeypatch.setattr(time, "time", lambda: later)

        assert why(project, "db", project.root).notes == []
        assert why(project, "db", project.root).verdict == "ask"
