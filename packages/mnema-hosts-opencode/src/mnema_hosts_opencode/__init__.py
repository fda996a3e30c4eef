"""mnema's adapter for OpenCode, which has no hook commands: plugin.js relays its events."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from mnema.plugin import (
    AfterCommand,
    AfterRead,
    AfterWrite,
    BeforeCommand,
    Call,
    CommandFailed,
    Host,
    Moment,
    Payload,
    QuestionAnswered,
    Reply,
    Session,
    SessionOpen,
    Setting,
    Site,
    SubagentDispatched,
    SubagentStart,
    SubagentStop,
    SubagentTasked,
    TurnEnd,
    dig,
    hookimpl,
    mcp_moments,
    native_command,
    patch_write,
    script_plugin,
    tool_matcher,
    tool_write,
    typed_prompt,
)

FOLDERS = {"project": ("", ".opencode/"), "user": (".config/opencode/",)}
GATED_TOOLS = "write|edit|multiedit|apply_patch|bash"
OTHER_TOOLS = (
    "execute glob grep invalid list_mcp_resource_templates list_mcp_resources lsp plan_exit "
    "question read read_mcp_resource skill task todowrite webfetch websearch"
)
HEARD_EVENTS = ("open", "chat.message", "tool.execute.after")


class OpenCode(Host):
    """Translates the events that plugin.js relays, and says where the plugin goes."""

    name = "opencode"
    title = "OpenCode"
    program = "opencode"
    measured = "1.19.5"
    shell_variables = ("OPENCODE",)
    client = "opencode"
    loads: Mapping[str, Any] = {
        "files": ("AGENTS.md",),
        "fallbacks": ("CLAUDE.md",),
        "from_parents": True,
        "nested": True,
        "later": ("read",),
        "subagents": ("*",),
    }
    relocations: Mapping[str, str] = {".config": "$XDG_CONFIG_HOME"}
    gated_tools = GATED_TOOLS.split("|")
    other_tools = OTHER_TOOLS.split()
    skill_folders = (".agents/skills", ".agents/skills")
    other_skill_folders = (".claude/skills",)
    channels = (
        "opening",
        "compaction",
        "refusal",
        "rules",
        "read",
        "subagent",
        "task",
        "server",
        "command",
        "failure",
        "turn-end",
        "prompt",
        "question",
        "skills",
    )
    unused_channels = ("own-prompt",)

    def read(self, payload: Payload) -> Call | None:
        event, own = payload.get("event", ""), dig(payload, "input", "sessionID") or ""
        parent = payload.get("parent")
        session = Session(parent or own, payload.get("cwd") or ".", own if parent else "")
        translate = _tool_moments if event.startswith("tool.") else _session_moments
        moments = [*translate(event, payload)]
        return Call(session, moments, event in HEARD_EVENTS) if moments else None

    def write(self, payload: Payload, reply: Reply) -> Payload | None:
        output = {
            "refuse": reply.reason if reply.verdict else "",
            "text": reply.text,
            "warning": reply.warning,
        }
        return {key: value for key, value in output.items() if value}

    def settings(self, site: Site) -> list[Setting]:
        plugin = script_plugin(os.path.join(os.path.dirname(__file__), "plugin.js"))
        folders = FOLDERS[site.scope]
        source = plugin.replace('"@server"', json.dumps(list(site.server)))
        source = source.replace("@tools", tool_matcher(f"{GATED_TOOLS}|task|question", ".*_"))
        found = [Setting(f"{folders[-1]}plugins/mnema.js", (), source)]
        # The plugin registers the server itself. Where people keep a config, they expect it there.
        files = (f"{folder}opencode.{suffix}" for folder in folders for suffix in ("jsonc", "json"))
        where = self.user_file if site.scope == "user" else partial(os.path.join, site.root)
        if used := next((name for name in files if os.path.exists(where(name))), None):
            found.append(
                Setting(used, ("mcp", "mnema"), {"type": "local", "command": list(site.server)})
            )
        return found

    def example(self, path: str, cwd: str) -> Payload:
        output = {"args": {"filePath": path, "content": ""}}
        return {
            "cwd": cwd,
            "event": "tool.execute.before",
            "input": {"tool": "write"},
            "output": output,
        }

    def untrusted(self, site: Site, project: str) -> str:
        return ""


def _session_moments(event: str, payload: Payload) -> Iterator[Moment]:
    subagent = bool(payload.get("parent"))
    if event == "open":
        yield SubagentStart() if subagent else SessionOpen(payload.get("source") or "startup")
    elif event == "chat.message" and not subagent:
        parts = dig(payload, "output", "parts") or ()
        typed = [part["text"] for part in parts if part.get("text") and not part.get("synthetic")]
        if typed:
            yield from typed_prompt("\n".join(typed), "system-reminder")
    elif event == "session.idle" and not subagent:
        yield TurnEnd(bool(payload.get("again")))


def _tool_moments(event: str, payload: Payload) -> Iterator[Moment]:
    tool, before = dig(payload, "input", "tool"), event == "tool.execute.before"
    given = dig(payload, "output" if before else "input", "args") or {}
    if tool == "apply_patch":
        write = patch_write(given["patchText"])
        yield write if before else AfterWrite(write.paths)
    elif tool in ("write", "edit", "multiedit"):
        write = tool_write(given["filePath"], given, "content oldString newString replaceAll")
        yield write if before else AfterWrite(write.paths)
    elif tool == "bash":
        command = native_command(given["command"], payload.get("shell") or "")
        cwd = given.get("workdir") or ""
        yield BeforeCommand(command, cwd) if before else AfterCommand(command)
        if dig(payload, "output", "metadata", "exit"):
            output = str(dig(payload, "output", "output") or "")
            yield CommandFailed(command, "" if output == "(no output)" else output)
    elif tool == "read" and not before:
        if dig(payload, "output", "metadata", "display", "type") != "directory":
            yield AfterRead((given["filePath"],))
    elif tool == "task" and before:
        agent = given.get("subagent_type") or ""
        yield SubagentDispatched(agent, given.get("description") or "")
        yield SubagentTasked(agent, given.get("prompt") or "")
    elif tool == "task":
        result = str(dig(payload, "output", "output")).partition("<task_result>")[2]
        yield SubagentStop(
            given.get("subagent_type") or "", result.partition("</task_result>")[0].strip()
        )
    elif tool == "question" and not before:
        answers = dig(payload, "output", "metadata", "answers") or ()
        yield QuestionAnswered(tuple(answer for chosen in answers for answer in chosen))
    elif tool:
        yield from mcp_moments(tool, given, before, payload.get("cwd") or "")


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(OpenCode())
