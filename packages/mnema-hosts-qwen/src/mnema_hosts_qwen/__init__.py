"""mnema's adapter for Qwen Code."""

import json
import os
from collections.abc import Callable, Iterator, Sequence

from mnema.plugin import (
    AfterCommand,
    AfterWrite,
    BeforeCommand,
    BeforeWrite,
    Call,
    Host,
    MemoryWritten,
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
    server_entry,
)

WRITES = "write_file|edit|notebook_edit"
EVENTS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": f"^({WRITES}|run_shell_command|agent)$",
    "PostToolUse": f"^({WRITES}|run_shell_command|ask_user_question)$",
    "PostToolUseFailure": "^run_shell_command$",
    "SubagentStart": "",
    "SubagentStop": "",
    "Stop": "",
}
HEARD = ("SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure")
SETTINGS = ".qwen/settings.json"


class Qwen(Host):
    name = "qwen"
    title = "Qwen Code"
    program = "qwen"
    measured = "0.24.4"
    shell_variables = ("QWEN_CODE", "QWEN_CODE_SESSION_ID")
    session_variable = "QWEN_CODE_SESSION_ID"
    off_switches = ("disableAllHooks",)
    client = "qwen-cli"
    scope = "user"
    channels = (
        "opening",
        "compaction",
        "refusal",
        "own-prompt",
        "rules",
        "subagent",
        "server",
        "command",
        "turn-end",
        "prompt",
        "question",
        "memory",
    )
    trust = "At project scope, approve the server: run `qwen mcp approve mnema` in the project."

    def read(self, payload: Payload) -> Call | None:
        event = payload.get("hook_event_name", "")
        session = Session(
            payload.get("session_id") or "",
            payload.get("cwd") or ".",
            payload.get("agent_id") or "",
            can_ask=True,
            used=payload.get("input_tokens") or 0,
            window=payload.get("context_limit") or 0,
        )
        moments = [*(_tool(event, payload) if "tool_name" in payload else _event(event, payload))]
        return Call(session, moments, event in HEARD) if moments else None

    def write(self, payload: Payload, reply: Reply) -> Payload | None:
        return nested_reply(payload["hook_event_name"], reply)

    def settings(self, site: Site) -> list[Setting]:
        # Qwen Code expands $PATH before it hashes an entry, so a new PATH would void the approval.
        command = [word.replace("$PATH", "${PATH-}") for word in site.server]
        server = server_entry(site._replace(server=command), alwaysLoadTools=True)
        return [
            *hook_groups(site, SETTINGS, EVENTS),
            Setting(SETTINGS, ("mcpServers", "mnema"), server),
        ]

    def example(self, path: str, cwd: str) -> Payload:
        given = {"file_path": os.path.join(cwd, path), "content": ""}
        return {
            "cwd": cwd,
            "hook_event_name": "PreToolUse",
            "tool_name": "write_file",
            "tool_input": given,
        }

    def untrusted(self, site: Site, project: str) -> str:
        if site.scope == "user":
            return ""
        saved = dig(site.load("~/.qwen/mcpApprovals.json"), project, "mnema")
        if dig(saved, "status") != "approved":
            return "the project's server is not approved yet; the hooks do run"
        if saved.get("hash") != _hash(dig(site.load(SETTINGS), "mcpServers", "mnema") or {}):
            return "the project's server changed after it was approved; the hooks do run"
        return ""

    def rules_file(self, globs: Sequence[str]) -> tuple[str, Payload]:
        return ".qwen/rules/mnema.md", {"paths": list(globs)}


def _hash(server: Payload) -> str:
    """What Qwen Code saves on approving a server."""
    from hashlib import sha256

    entry = {key: each for key, each in server.items() if key != "description"}
    text = json.dumps(entry, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return sha256(text.encode()).hexdigest()


def _event(event: str, payload: Payload) -> Iterator[Moment]:
    agent = payload.get("agent_type") or ""
    if event == "SessionStart":
        source = payload.get("source")
        yield SessionOpen(source if source in ("resume", "compact", "clear") else "startup")
    elif event == "UserPromptSubmit" and payload.get("submitted_prompt"):
        # The event also fires after every tool result, without this field.
        yield PromptSubmitted(payload["submitted_prompt"])
    elif event == "SubagentStart":
        yield SubagentStart(agent)
    elif event == "SubagentStop":
        yield SubagentStop(agent, payload.get("last_assistant_message") or "")
    elif event == "Stop":
        yield TurnEnd(bool(payload.get("stop_hook_active")))


def _tool(event: str, payload: Payload) -> Iterator[Moment]:
    tool, given = payload["tool_name"], payload.get("tool_input") or {}
    before, after = event == "PreToolUse", event == "PostToolUse"
    if tool in WRITES.split("|") and (before or after):
        path = given.get("file_path") or given["notebook_path"]
        texts = map(given.get, ("content", "old_string", "new_string"))
        yield BeforeWrite((path,), *texts) if before else AfterWrite((path,))
        held = given.get("content") or dig(payload, "tool_response", "returnDisplay", "newContent")
        if after and held and _is_memory(path):
            yield MemoryWritten(path, held)
    elif tool == "run_shell_command" and event in EVENTS:
        command = given["command"]
        yield (
            BeforeCommand(command, given.get("directory") or "")
            if before
            else AfterCommand(command)
        )
    elif tool == "agent" and before:
        yield SubagentDispatched(given.get("subagent_type") or "", given.get("description") or "")
    elif tool == "ask_user_question" and after:
        lines = str(dig(payload, "tool_response", "llmContent")).splitlines()
        yield QuestionAnswered(tuple(line.partition("**: ")[2] for line in lines if "**: " in line))


def _is_memory(path: str) -> bool:
    inside = path.replace(os.sep, "/").partition("/.qwen/")[2].split("/")
    # ~/.qwen/memories holds notes about the person, which belong to no project.
    return inside[:1] + inside[2:3] == ["projects", "memory"] and inside[-1] != "MEMORY.md"


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(Qwen())
