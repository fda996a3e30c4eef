"""mnema's adapter for Cursor. Documented, not measured."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from mnema.plugin import (
    AfterCommand,
    AfterWrite,
    BeforeCommand,
    BeforeWrite,
    Call,
    Host,
    Moment,
    Payload,
    Reply,
    Session,
    SessionOpen,
    Setting,
    Site,
    TurnEnd,
    hookimpl,
    mcp_moments,
    native_command,
    server_entry,
    tool_matcher,
    typed_prompt,
)

EVENTS = {
    "sessionStart": "",
    "beforeSubmitPrompt": "",
    "preToolUse": tool_matcher("Write|Delete", "MCP:.*"),
    "beforeShellExecution": "",
    "postToolUse": tool_matcher("Write|Delete|Shell", "MCP:.*"),
    "preCompact": "",
    "stop": "",
}
HEARD_EVENTS = ("sessionStart", "beforeSubmitPrompt", "postToolUse")
HOOKS = ".cursor/hooks.json"


class Cursor(Host):
    """Translates Cursor's hook payloads, and says where its settings go."""

    name = "cursor"
    title = "Cursor"
    program = "cursor"
    shell_variables = ("CURSOR_AGENT",)
    client = "cursor"
    loads: Mapping[str, Any] = {
        "files": ("AGENTS.md",),
        "rules": ((".cursor/rules", ".mdc", "globs"),),
        "nested": True,
        "later": ("write",),
    }
    gated_tools = ("Write", "Delete", "Shell")
    other_tools = ("Read", "Grep", "Task")
    skill_folders = (".agents/skills", ".agents/skills")
    other_skill_folders = (".claude/skills",)
    subagent_folders = (".claude/agents", ".claude/agents")
    channels = (
        "opening",
        "compaction",
        "refusal",
        "rules",
        "server",
        "command",
        "turn-end",
        "prompt",
        "skills",
    )
    unused_channels = ("read", "subagent", "task", "failure")
    trust = "Trust the workspace, and enable the mnema server in Cursor's settings."

    def read(self, payload: Payload) -> Call | None:
        event = payload.get("hook_event_name", "")
        cwd = payload.get("cwd") or (payload.get("workspace_roots") or ["."])[0]
        # Before a write, Cursor does not enforce "ask".
        can_ask = event == "beforeShellExecution"
        session = Session(payload.get("conversation_id") or "", cwd, can_ask=can_ask)
        moments = [*_moments(event, payload, cwd)]
        return Call(session, moments, event in HEARD_EVENTS) if moments else None

    def write(self, payload: Payload, reply: Reply) -> Payload | None:
        if reply.text and payload["hook_event_name"] == "beforeSubmitPrompt":
            return {"continue": True, "additional_context": reply.text}
        if not reply.verdict:
            return {"additional_context": reply.text} if reply.text else None
        if payload["hook_event_name"] == "stop":
            return {"followup_message": reply.reason}
        permission = "deny" if reply.verdict == "refuse" else "ask"
        return {
            "permission": permission,
            "agent_message": reply.reason,
            "user_message": reply.reason,
        }

    def settings(self, site: Site) -> list[Setting]:
        found = [Setting(HOOKS, ("version",), 1)]
        for event, tools in EVENTS.items():
            hook = {"command": site.hook, "timeout": 15} | ({"matcher": tools} if tools else {})
            found.append(Setting(HOOKS, ("hooks", event), hook, listed=True))
        return [*found, Setting(".cursor/mcp.json", ("mcpServers", "mnema"), server_entry(site))]

    def example(self, path: str, cwd: str) -> Payload:
        tool = {"tool_name": "Write", "tool_input": {"file_path": os.path.join(cwd, path)}}
        return {"workspace_roots": [cwd], "hook_event_name": "preToolUse", **tool}

    def rules_file(self, globs: Sequence[str]) -> tuple[str, Payload]:
        return ".cursor/rules/mnema.mdc", {"globs": ",".join(globs), "alwaysApply": False}


def _moments(event: str, payload: Payload, cwd: str) -> Iterator[Moment]:
    tool, given = payload.get("tool_name"), payload.get("tool_input") or {}
    before = event == "preToolUse"
    if event in ("sessionStart", "preCompact"):
        yield SessionOpen("startup" if event == "sessionStart" else "compact")
    elif event == "stop":
        yield TurnEnd(bool(payload.get("loop_count")))
    elif event == "beforeSubmitPrompt":
        yield from typed_prompt(payload.get("prompt") or "")
    elif event == "beforeShellExecution":
        yield BeforeCommand(native_command(payload["command"]))
    elif tool == "Shell":
        command = native_command(given["command"])
        yield BeforeCommand(command) if before else AfterCommand(command)
    elif tool in ("Write", "Delete"):
        paths = (given.get("file_path") or given["path"],)
        yield BeforeWrite(paths, given.get("content")) if before else AfterWrite(paths)
    elif tool and tool.startswith("MCP:"):
        yield from mcp_moments(tool, given, before, cwd)


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(Cursor())
