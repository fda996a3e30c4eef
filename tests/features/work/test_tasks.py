import json

import pytest

from mcp_client import TOKEN, serving

READS = {"focus", "resume", "next_actions", "guard"} | {
    f"audit_{name}" for name in ("timeline", "refs", "accountability", "exposure", "antipatterns")
}
WRITES = {"create_task", "task_transition", "record_handoff", "track_run"}


def create(project, title="Ship it", *options):
    return project.json("task", "create", title, *options)["id"]


def test_a_task_goes_through_every_move(project):
    id = create(project)
    for state, action, *proof in (
        ("READY", "submit"),
        ("IN_PROGRESS", "start", "--note", "Optional"),
        ("BLOCKED", "block", "--reason", "No access"),
        ("IN_PROGRESS", "unblock"),
        ("IN_REVIEW", "submit_review"),
        ("IN_PROGRESS", "request_changes", "--feedback", "Add a test"),
        ("DONE", "complete", "--note", "Added"),
        ("IN_PROGRESS", "reopen", "--reason", "Flaky"),
        ("CANCELED", "cancel", "--reason", "Dropped"),
    ):
        assert action in [each["action"] for each in project.json("task", "next", id)["actions"]]
        assert project.json("task", "guard", action, id, *proof)["to"] == state
        project.mnema("task", "move", action, id[-8:], *proof)
        (task,) = project.json("task", "list")["tasks"]
        assert (task["state"], task["why"]) == (state, proof[1] if proof else None)
    assert "no move left" in project.mnema("task", "next", id).out
    assert project.json("resume")["tasks"] == []
    assert project.json("verify")["ok"]


@pytest.mark.parametrize(
    ("action", "proof", "said"),
    [
        ("start", (), "its moves are submit, cancel"),
        ("cancel", ("--feedback", "Wrong field"), "needs its reason"),
        ("cancel", ("--reason", " "), "needs its reason"),
        ("cancel", ("--reason", TOKEN), "a GitHub token"),
    ],
)
def test_guard_and_move_refuse_alike(project, action, proof, said):
    id = create(project)
    project.commit()

    assert said in project.mnema("task", "guard", action, id, *proof, code=1).out
    assert said in project.mnema("task", "move", action, id, *proof, code=1).err
    assert project.git("status", "--porcelain") == ""


def test_only_a_titled_task_in_a_project_is_taken(repo):
    assert "mnema init" in repo.mnema("task", "create", "Ship it", code=1).err
    repo.mnema("init", "-y")
    assert "title is empty" in repo.mnema("task", "create", " ", code=1).err
    assert "no task" in repo.mnema("task", "move", "submit", repo.decide("Rule"), code=1).err


def test_a_brief_belongs_to_its_own_handoff(project):
    id = create(project)
    for brief in ("First", "Second", "First", None):
        project.mnema("task", "handoff", id, "ann", "bob", *(("--brief", brief) if brief else ()))
        assert project.json("resume")["tasks"][0]["handoff"]["brief"] == brief


def test_private_work_stays_private_and_subagent_holders_stay_out_of_resume(project):
    project.commit()
    own = create(project, "Mine\n\x1b[2J", "--scope", "private")
    holder = create(project, "Subagents", "--scope", "private", "--which", "claude")
    for id in (own, holder):
        project.mnema("task", "handoff", id, "claude", "explore", "--brief", "Look around")

    assert [task["id"] for task in project.json("resume")["tasks"]] == [own]
    assert "Mine \\u001b[2J" in project.mnema("resume").out
    assert project.json("task", "list", "--limit", 1, "--state", "draft")["omitted"] == 1
    assert project.git("status", "--porcelain") == ""


def test_tools_carry_the_work(project):
    with serving(project) as client:
        tools = [t for t in client.ask("tools/list")["tools"] if t["name"] in READS | WRITES]
        hints = {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in tools}
        assert hints == dict.fromkeys(READS, True) | dict.fromkeys(WRITES, False)
        assert len(json.dumps(tools)) < 5000
        assert "from_" not in json.dumps(tools)

        id = client.json("create_task", title="Ship it")["id"]
        assert client.json("task_transition", id=id, action="submit")["state"] == "READY"
        assert "use submit" in client.text("task_transition", refused=True, id=id, action="go")
        assert not client.json("guard", id=id, action="cancel")["allowed"]
        assert client.json("next_actions", id=id)["actions"][0]["action"] == "start"
        client.json("record_handoff", task=id, to="codex", brief="Half done", **{"from": "claude"})
        run = client.json("track_run", goal="Ship")["id"]
        focus = client.json("focus")
        assert (focus["run"]["id"], focus["tasks"][0]["handoff"]["from_agent"]) == (run, "claude")
        client.json("track_run", status="failed", summary="No time")
        assert client.json("resume")["runs"][0]["status"] == "failed"

        assert len(client.json("audit_timeline", id=id)["events"]) == 5
        assert client.json("audit_refs", id=id)["edges"][0]["rel"] == "handoff-brief"
        assert client.json("audit_accountability", which="claude")["total"] == 7
        assert client.json("audit_accountability", **{"from": "2999-01-01"})["total"] == 0
        assert client.json("audit_exposure")["findings"] == []
        assert client.json("audit_antipatterns")["findings"] == []
