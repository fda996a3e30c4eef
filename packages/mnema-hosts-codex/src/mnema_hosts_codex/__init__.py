"""mnema's adapter for Codex CLI."""

import json
import os
from collections.abc import Callable, Iterator

from mnema.plugin import (
    AfterCommand,
    AfterWrite,
    BeforeCommand,
    BeforeWrite,
    Call,
    Host,
    Moment,
    Payload,
    PromptSubmitted,
    QuestionAnswered,
    Reply,
    Session,
    SessionOpen,
    Setting,
    Site,
    SubagentDispatched,
    SubagentStart,
    SubagentStop,
    TurnEnd,
    dig,
    hook_groups,
    hookimpl,
    nested_reply,
    newest_lines,
    patch_paths,
    server_entry,
)
from mnema_hosts_codex.trust import CONFIG, HOOKS, standings, user_copy_runs

EVENTS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": "apply_patch|Bash|.*spawn_agent",
    "PostToolUse": "apply_patch|Bash|request_user_input",
    "SubagentStart": "",
    "SubagentStop": "",
    "Stop": "",
}
UNHEARD = ("Stop", "SubagentStop")
REPLY = "<send_user_message_question_reply>"
SCOPE = "MNEMA_HOOK_SCOPE"
SKIPPED = {"untrusted": "is not trusted", "modified": "changed after it was trusted"}


class Codex(Host):
    name = "codex"
    title = "Codex CLI"
    program = "codex"
    measured = "0.177.3"
    shell_variables = ("CODEX_THREAD_ID", "CODEX_SESSION_ID")
    session_variable = "CODEX_SESSION_ID"
    client = "codex-mcp-client"
    channels = (
        "opening",
        "compaction",
        "refusal",
        "rules",
        "subagent",
        "server",
        "command",
        "turn-end",
        "prompt",
        "question",
    )
    trust = (
        'Start `codex` in the project, trust the folder, then pick "Trust all and continue" for '
        "the hooks. Until then Codex skips them without a word."
    )

    def read(self, payload: Payload) -> Call | None:
        event = payload.get("hook_event_name", "")
        if _installed_twice(event, payload):
            return None
        used, window = _fill(payload) if event == "UserPromptSubmit" else (0, 0)
        # Codex lets a write through on "ask", so it can never ask.
        session = Session(
            payload.get("session_id") or "",
            payload.get("cwd") or ".",
            payload.get("agent_id") or "",
            used=used,
            window=window,
        )
        moments = [*(_tool(event, payload) if "tool_name" in payload else _event(event, payload))]
        return Call(session, moments, event not in UNHEARD) if moments else None

    def write(self, payload: Payload, reply: Reply) -> Payload | None:
        return nested_reply(payload["hook_event_name"], reply)

    def settings(self, site: Site) -> list[Setting]:
        server = server_entry(site, env_vars=["MNEMA_HOME", "MNEMA_CACHE_DIR", "MNEMA_RUN"])
        marked = site._replace(hook=f"export {SCOPE}={site.scope}; {site.hook}")
        return [
            *hook_groups(marked, HOOKS, EVENTS),
            # By default Codex waits a second for a server, and importing mcp takes longer.
            Setting(CONFIG, ("mcp_optional_startup_grace_ms",), 10_000, ours=True),
            Setting(CONFIG, ("mcp_servers", "mnema"), server),
        ]

    def example(self, path: str, cwd: str) -> Payload:
        given = {"command": f"*** Begin Patch\n*** Add File: {path}\n+\n*** End Patch\n"}
        return {
            "cwd": cwd,
            "hook_event_name": "PreToolUse",
            "tool_name": "apply_patch",
            "tool_input": given,
        }

    def untrusted(self, site: Site, project: str) -> str:
        config = site.load(f"~/{CONFIG}")
        if site.scope == "project" and dig(config, "projects", project, "trust_level") != "trusted":
            return "the folder is not trusted yet"
        for event, _, standing in standings(site.root, site.load(HOOKS), config):
            if standing in SKIPPED:
                return f"the {event} hook {SKIPPED[standing]}, and Codex skips it in silence"
        return ""


def _installed_twice(event: str, payload: Payload) -> bool:
    """Codex runs both scopes' copies of a hook, so the project's leaves a session to the user's."""
    from_project = os.environ.get(SCOPE) == "project" and "session_id" in payload
    return from_project and user_copy_runs(event, EVENTS.get(event, ""))


def _event(event: str, payload: Payload) -> Iterator[Moment]:
    prompt, agent = payload.get("prompt") or "", payload.get("agent_type") or ""
    if event == "SessionStart":
        source = payload.get("source")
        yield SessionOpen(source if source in ("resume", "compact", "clear") else "startup")
    elif event == "UserPromptSubmit" and prompt.startswith(REPLY):
        answers = _json(prompt[len(REPLY) : prompt.rfind("</")])
        listed = answers if isinstance(answers, list) else []
        yield QuestionAnswered(tuple(str(dig(each, "answer")) for each in listed))
    elif event == "UserPromptSubmit":
        yield PromptSubmitted(prompt)
    elif event == "SubagentStart":
        yield SubagentStart(agent)
    elif event == "SubagentStop":
        yield SubagentStop(agent, payload.get("last_assistant_message") or "")
    elif event == "Stop":
        yield TurnEnd(bool(payload.get("stop_hook_active")))


def _tool(event: str, payload: Payload) -> Iterator[Moment]:
    tool, given = payload["tool_name"], payload.get("tool_input") or {}
    before = event == "PreToolUse"
    if event not in EVENTS:
        return
    if tool == "apply_patch":
        paths = patch_paths(given["command"])
        yield BeforeWrite(paths) if before else AfterWrite(paths)
    elif tool == "Bash":
        yield BeforeCommand(given["command"]) if before else AfterCommand(given["command"])
    elif tool.endswith("spawn_agent") and before:
        yield SubagentDispatched(given.get("agent_type") or "", given.get("task_name") or "")
    elif tool == "request_user_input" and not before:
        answers = dig(_json(payload.get("tool_response")), "answers") or {}
        yield QuestionAnswered(tuple(one for each in answers.values() for one in each["answers"]))


def _json(text: object) -> object:
    try:
        return json.loads(str(text))
    except ValueError:
        return None


def _fill(payload: Payload) -> tuple[int, int]:
    for line in newest_lines(payload.get("transcript_path"), "token_count"):
        if used := dig(line, "payload", "info", "last_token_usage", "total_tokens"):
            return used, dig(line, "payload", "info", "model_context_window") or 0
    return 0, 0


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(Codex())
