"""Every adapter passes the kit's conformance tests, and reads its host's captured payloads."""

import json

import pytest

from mnema import plugin as p
from mnema.sdk import installed_plugins
from mnema.testing import conformance
from mnema_features.hosts.origin import extras
from workshop import PAYLOADS

for _name in extras():
    globals()[f"Test{_name.title()}"] = type("Test", (conformance.Conformance,), {"name": _name})

ANSWERED = [p.QuestionAnswered(("SQLite",))]
MOMENTS = {
    "claude/session-start-fork": [p.SessionOpen("startup")],
    "claude/post-shell-failure": [p.AfterCommand("exit 3")],
    "claude/post-question": ANSWERED,
    "claude/pre-agent": [p.SubagentDispatched("general-purpose", "look around")],
    "claude/subagent-stop-of-compaction": [],
    "claude/stop-after-block": [p.TurnEnd(True)],
    "claude/pre-mcp": [],
    "codex/session-start-compact": [p.SessionOpen("compact")],
    "codex/post-question": ANSWERED,
    "codex/prompt-submit-question-reply": ANSWERED,
    "codex/post-question-async": [],
    "codex/permission-request": [],
    "gemini/BeforeAgent": [p.PromptSubmitted("go")],
    "gemini/AfterTool.ask_user": ANSWERED,
    "gemini/AfterTool.failed": [],
    "gemini/PreCompress": [],
    "copilot/SubagentStart": [p.SubagentStart("general-purpose")],
    "copilot/PreCompact": [p.SessionOpen("compact")],
    "copilot/PostToolUse.AskUserQuestion": ANSWERED,
    "copilot/Stop.subagent": [],
    "qwen/UserPromptSubmit.after-tool": [],
    "qwen/PostToolUse.ask_user_question": ANSWERED,
}


def captured(name):
    return json.loads((PAYLOADS / f"{name}.json").read_text(encoding="utf-8"))


def moments(host, payload):
    call = installed_plugins().host(host).read(payload)
    return [(type(each), *each) for each in call.moments] if call else []


@pytest.mark.parametrize("name", MOMENTS)
def test_a_captured_payload_gives_its_moments(name):
    expected = [(type(each), *each) for each in MOMENTS[name]]

    assert moments(name.partition("/")[0], captured(name)) == expected


@pytest.mark.parametrize("host", ["claude", "codex", "gemini", "copilot", "qwen"])
def test_no_captured_payload_faults(host, guarded):
    results = {each.stem: guarded.hook(each.stem, host) for each in (PAYLOADS / host).iterdir()}

    assert {
        name: each
        for name, each in results.items()
        if each.code or each.err or "failed" in each.out
    } == {}


def test_every_path_of_a_patch_is_read():
    patch = "*** Begin Patch\n  *** Update File: a b \r\n*** Move to: ../c\n"
    patch += "+*** Add File: no\n*** Delete File: d\n"

    assert p.patch_paths(patch) == ("a b", "../c", "d")


def test_claudes_hook_leaves_copilots_payloads_alone():
    payloads = [captured(f"copilot/{each.stem}") for each in (PAYLOADS / "copilot").glob("[PSU]*")]

    assert [each for each in payloads if moments("claude", each)] == []


def test_vscodes_hook_stands_down_in_copilot(monkeypatch):
    assert moments("vscode", {"hookEventName": "SessionStart"})
    monkeypatch.setenv("COPILOT_CLI", "1")
    assert not moments("vscode", {"hookEventName": "SessionStart"})


def test_an_opening_that_cannot_be_heard_comes_with_the_next_prompt(guarded):
    assert guarded.hook("PreCompact", "copilot").out == ""

    first, second = (guarded.hook("UserPromptSubmit", "copilot").out for _ in range(2))

    assert "ADR-1" in first
    assert second == ""


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", True),
        ("--yolo -m flash", True),
        ("-p go", False),
        ("go", False),
        ("--acp", False),
        ("-r -p go", False),
    ],
)
def test_gemini_asks_only_where_it_is_surely_interactive(arguments, expected):
    from mnema_hosts_gemini.terminal import interactive

    assert interactive(arguments.split()) is expected
