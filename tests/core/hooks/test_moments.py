"""Reminders, subagents and the journal."""

import asyncio
import json

import pytest

from mnema.server import build
from workshop import said


@pytest.mark.parametrize(
    ("host", "payload"),
    [
        ("claude", "post-question"),
        ("codex", "post-question"),
        ("codex", "prompt-submit-question-reply"),
        ("gemini", "AfterTool.ask_user"),
        ("copilot", "PostToolUse.AskUserQuestion"),
        ("qwen", "PostToolUse.ask_user_question"),
    ],
)
def test_an_answered_question_gets_one_sentence_behind_its_switch(project, host, payload):
    assert "not in the record yet" in project.hook(payload, host).out

    project.mnema("switch", "off", "choice-settled")
    assert project.hook(payload, host).out == ""


def test_a_correction_and_a_plan_get_one_line_once(project):
    def prompt(words):
        return said(project.hook("prompt-submit", prompt=words)).text

    def write(path):
        return said(project.hook("post-write", tool_input={"file_path": path, "content": ""})).text

    assert prompt("no, thanks") == prompt("add a note field") == write("docs/explanation.md") == ""
    assert "correction" in prompt("No, use pnpm here")
    assert "record_decision" in write("docs/adr/0003-queues.md")
    assert prompt("That's wrong") == write("PLAN.md") == ""


def test_dispatches_are_handoffs_on_one_private_task_without_their_prompts(project):
    for _ in range(2):
        project.hook("pre-agent")
    project.hook("subagent-stop")

    events = project.json("timeline")["events"]

    kinds = [each["kind"] for each in events if each["scope"] == "private"]
    assert (
        kinds.count("task.created"),
        kinds.count("handoff.recorded"),
        kinds.count("decision.recorded"),
    ) == (1, 2, 0)
    assert "look around" in json.dumps(events)
    assert "SUBTASK" not in json.dumps(events)


def test_a_handback_is_a_private_proposal_once_switched_on(project):
    project.mnema("switch", "on", "subagent-handback")

    project.hook("subagent-stop", last_assistant_message="Use a queue\nIt decouples them.")

    [made] = project.json("decision", "list")["decisions"]
    assert (made["title"], made["state"], made["scope"]) == ("Use a queue", "proposed", "private")


def test_the_next_opening_says_where_the_last_session_stopped(guarded):
    def opening(payload, session):
        return said(guarded.hook(payload, session_id=session)).text

    opening("session-start-startup", "first")
    guarded.hook("prompt-submit", session_id="first", prompt="a secret wish")
    guarded.hook("post-write", session_id="first")
    guarded.mnema("run", "start", "--goal", "Mend tax", env={"CLAUDE_CODE_SESSION_ID": "first"})

    second = opening("session-start-startup", "second")

    assert 'goal "Mend tax" (open); changed a.txt' in second
    assert len(second) < 600 * 3
    assert "a.txt" not in opening("session-start-compact", "second")
    assert "this session had the goal" in opening("session-start-compact", "first")
    kept = b"".join(p.read_bytes() for p in guarded.person.mnema_home.rglob("*") if p.is_file())
    assert b"secret wish" not in kept
    assert b"hello" not in kept


def test_all_tool_definitions_fit_their_budget():
    tools = asyncio.run(build(".").list_tools())

    sent = json.dumps([each.model_dump(by_alias=True, exclude_none=True) for each in tools])

    assert len(sent.encode()) < 16_000
