"""mnema's adapter for VS Code's agent. Documented, not measured."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from mnema.plugin import (
    AfterCommand,
    AfterWrite,
    BeforeCommand,
    BeforeWrite,
    Call,
    Edit,
    Host,
    Moment,
    Payload,
    Reply,
    Session,
    SessionOpen,
    Setting,
    Site,
    SubagentStart,
    TurnEnd,
    environment,
    hookimpl,
    nested_reply,
    patch_write,
    server_entry,
    tool_write,
)

EVENTS = ("SessionStart", "PreToolUse", "PostToolUse", "PreCompact", "SubagentStart", "Stop")
EDIT_TOOLS = (
    "create_file",
    "create_directory",
    "replace_string_in_file",
    "insert_edit_into_file",
    "edit_notebook_file",
)
HOOKS = {"project": ".github/hooks/mnema-vscode.json", "user": ".copilot/hooks/mnema-vscode.json"}
PROFILES = (
    "Library/Application Support/Code/User",
    "AppData/Roaming/Code/User",
    ".config/Code/User",
)


class VSCode(Host):
    """Translates the hook payloads of VS Code's agent, and says where its settings go."""

    name = "vscode"
    title = "VS Code's agent"
    program = "code"
    client = "Visual Studio Code"
    loads: Mapping[str, Any] = {
        "files": ("AGENTS.md", ".github/copilot-instructions.md"),
        "rules": ((".github/instructions", ".instructions.md", "applyTo"),),
        "later": ("write",),
    }
    skill_folders = (".agents/skills", ".agents/skills")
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
        "skills",
    )
    trust = "Trust the workspace, and start the mnema server when VS Code offers to."

    def read(self, payload: Payload) -> Call | None:
        # Copilot CLI runs the hooks in the same folders, and has an adapter of its own.
        if environment().variables.get("COPILOT_CLI"):
            return None
        id = payload.get("session_id") or payload.get("sessionId") or ""
        cwd, subagent = payload.get("cwd") or ".", payload.get("agent_id") or ""
        session, event = Session(id, cwd, subagent, can_ask=True), _event_name(payload)
        moments = [*_moments(event, payload)]
        return Call(session, moments, event not in ("PreCompact", "Stop")) if moments else None

    def write(self, payload: Payload, reply: Reply) -> Payload | None:
        output = nested_reply(_event_name(payload), reply)
        if "decision" in output:
            return {"hookSpecificOutput": {"hookEventName": "Stop", **output}}
        return output

    def settings(self, site: Site) -> list[Setting]:
        hook = {"type": "command", "command": site.hook, "timeout": 15}
        existing = (folder for folder in PROFILES if os.path.isdir(f"{site.root}/{folder}"))
        profile = next(existing, PROFILES[-1])
        servers = f"{'.vscode' if site.scope == 'project' else profile}/mcp.json"
        return [
            Setting(HOOKS[site.scope], ("version",), 1),
            *(Setting(HOOKS[site.scope], ("hooks", event), hook, listed=True) for event in EVENTS),
            Setting(servers, ("servers", "mnema"), server_entry(site, type="stdio")),
        ]

    def example(self, path: str, cwd: str) -> Payload:
        given = {"filePath": os.path.join(cwd, path), "content": ""}
        return {
            "cwd": cwd,
            "hook_event_name": "PreToolUse",
            "tool_name": "create_file",
            "tool_input": given,
        }

    def rules_file(self, globs: Sequence[str]) -> tuple[str, Payload]:
        return ".github/instructions/mnema.instructions.md", {"applyTo": ",".join(globs)}


def _event_name(payload: Payload) -> str:
    return payload.get("hook_event_name") or payload.get("hookEventName") or ""


def _moments(event: str, payload: Payload) -> Iterator[Moment]:
    tool, given = payload.get("tool_name"), payload.get("tool_input") or {}
    before = event == "PreToolUse"
    if event in ("SessionStart", "PreCompact"):
        yield SessionOpen("startup" if event == "SessionStart" else "compact")
    elif event == "SubagentStart":
        yield SubagentStart(payload.get("agent_type") or "")
    elif event == "Stop":
        yield TurnEnd(bool(payload.get("stop_hook_active")))
    elif tool == "run_in_terminal":
        yield BeforeCommand(given["command"]) if before else AfterCommand(given["command"])
    elif (write := _write(tool, given)).paths:
        yield write if before else AfterWrite(write.paths)


def _write(tool: str | None, given: Payload) -> BeforeWrite:
    if tool == "apply_patch":
        texts = [given] if isinstance(given, str) else given.values()
        return patch_write("\n".join(map(str, texts)))
    if tool == "multi_replace_string_in_file":
        edits = tuple(
            Edit(one["filePath"], str(one.get("newString", "")), str(one.get("oldString", "")))
            for one in given["replacements"]
        )
        return BeforeWrite(tuple(edit.path for edit in edits)).with_edits(edits)
    if tool not in EDIT_TOOLS:
        return BeforeWrite(())
    path = given.get("filePath") or given["dirPath"]
    return tool_write(path, given, "content oldString newString replaceAll")


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(VSCode())
