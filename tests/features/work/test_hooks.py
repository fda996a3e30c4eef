import re

import pytest

HEAVY = {"attrs", "cattrs", "click", "mnema.sdk.results"}


def imports(project, payload, **changes):
    traced = project.hook(payload, env={"PYTHONPROFILEIMPORTTIME": "1"}, **changes).err
    return set(re.findall(r"^import time:.*\| +(\S+)$", traced, re.MULTILINE))


@pytest.mark.parametrize("payload", ["pre-agent", "subagent-stop"])
def test_tracing_subagents_loads_nothing_heavy(project, payload):
    project.mnema("switch", "on", "subagent-handback")
    project.hook("session-start-startup")

    loaded = imports(project, payload, last_assistant_message="Use a queue")

    assert "mnema_features.work.subagents" in loaded
    assert not loaded & HEAVY
    assert project.json("timeline")["events"][-1]["scope"] == "private"


def test_recalling_the_last_run_loads_nothing_heavy(project):
    project.hook("session-start-startup", session_id="earlier")
    project.mnema("run", "start", "--goal", "Ship", env={"MNEMA_RUN": "earlier"})

    loaded = imports(project, "session-start-startup")

    assert "mnema_features.work.run_state" in loaded
    assert not loaded & HEAVY


def test_the_same_handback_is_proposed_once(project):
    project.mnema("switch", "on", "subagent-handback")
    for _ in range(2):
        project.hook("subagent-stop", last_assistant_message="Use a queue")

    assert len(project.json("decision", "list")["decisions"]) == 1
