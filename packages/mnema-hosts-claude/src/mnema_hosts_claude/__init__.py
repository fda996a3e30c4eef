"""mnema's adapter for Claude Code."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from mnema.plugin import (
    AfterCommand,
    AfterRead,
    AfterWrite,
    BeforeCommand,
    BeforeWrite,
    Call,
    CommandFailed,
    Host,
    MemoryWritten,
    Moment,
    Payload,
    PowerShellCommand,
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
    environment,
    hook_groups,
    hookimpl,
    mcp_moments,
    nested_reply,
    newest_lines,
    server_entry,
    tool_matcher,
    tool_write,
    typed_prompt,
)

WRITE_TOOLS = "Write|Edit|MultiEdit|NotebookEdit"
SHELL_TOOLS = "Bash|PowerShell|Monitor"
GATED_TOOLS = f"{WRITE_TOOLS}|{SHELL_TOOLS}|Artifact"
OTHER_TOOLS = (
    "Agent AskUserQuestion CronCreate CronDelete CronList DeferredToolPlaceholder EnterPlanMode "
    "EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool Projects "
    "PushNotification Read ReadMcpResourceDirTool ReadMcpResourceTool RemoteTrigger "
    "ReportFindings ScheduleWakeup SendMessage Skill TaskCreate TaskGet TaskList TaskStop "
    "TaskUpdate TodoWrite ToolSearch WebFetch WebSearch Workflow"
)
EVENTS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": tool_matcher(f"{GATED_TOOLS}|Agent", "mcp__.*_"),
    "PostToolUse": tool_matcher(f"{WRITE_TOOLS}|{SHELL_TOOLS}|AskUserQuestion|Read", "mcp__.*_"),
    "PostToolUseFailure": SHELL_TOOLS,
    "SubagentStart": "",
    "SubagentStop": "",
    "Stop": "",
}
# Text at a stop would start another turn.
SILENT_EVENTS = ("Stop", "SubagentStop")
NOT_TYPED = (
    "task-notification system-reminder teammate-message agent-message cross-session-message "
    "webhook-payload mcp-polling-update ide_selection ide_opened_file command-name command-message "
    "local-command-caveat local-command-stdout local-command-stderr "
    "bash-input bash-stdout bash-stderr bash-exit-code"
)
TOKEN_KINDS = ("input", "cache_creation_input", "cache_read_input", "output")


class Claude(Host):
    """Translates Claude Code's hook payloads, and says where its settings go."""

    name = "claude"
    title = "Claude Code"
    program = "claude"
    measured = "2.1.358"
    shell_variables = ("CLAUDECODE", "CLAUDE_CODE_SESSION_ID")
    session_variable = "CLAUDE_CODE_SESSION_ID"
    scopes = ("project", "local", "user")
    off_switches = ("disableAllHooks",)
    client = "claude-code"
    instructions = "CLAUDE.md"
    loads: Mapping[str, Any] = {
        "files": ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
        "fallbacks": ("AGENTS.md",),
        "from_parents": True,
        "imports": ("CLAUDE.md", "AGENTS.md"),
        "rules": ((".claude/rules", ".md", "paths"),),
        "unscoped_rules": True,
        "nested": True,
        "later": ("read",),
        "subagents": ("general-purpose",),
    }
    relocations: Mapping[str, str] = {
        ".claude": "$CLAUDE_CONFIG_DIR",
        ".claude.json": "$CLAUDE_CONFIG_DIR/.claude.json",
    }
    gated_tools = GATED_TOOLS.split("|")
    other_tools = OTHER_TOOLS.split()
    skill_folders = (".claude/skills", ".claude/skills")
    subagent_folders = (".claude/agents", ".claude/agents")
    channels = (
        "opening",
        "compaction",
        "refusal",
        "own-prompt",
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
        "memory",
        "skills",
    )
    trust = (
        "Start `claude` in the project and say yes twice: to trust the folder, and to use the "
        "mnema server. Both questions default to no."
    )

    def read(self, payload: Payload) -> Call | None:
        if _from_another_host(payload):
            return None
        event = payload.get("hook_event_name", "")
        session = Session(
            payload.get("session_id") or "",
            payload.get("cwd") or ".",
            payload.get("agent_id") or "",
            can_ask=True,
            used=_tokens_used(payload) if event == "UserPromptSubmit" else 0,
            window=dig(payload, "context_window", "context_window_size") or 0,
        )
        translate = _tool_moments if "tool_name" in payload else _session_moments
        moments = [*translate(event, payload)]
        return Call(session, moments, event not in SILENT_EVENTS) if moments else None

    def write(self, payload: Payload, reply: Reply) -> Payload | None:
        return nested_reply(payload["hook_event_name"], reply)

    def settings(self, site: Site) -> list[Setting]:
        hooks = hook_groups(site, ".claude/settings.json", EVENTS)
        local = [hook._replace(file=".claude/settings.local.json", local=True) for hook in hooks]
        keys, server = ("mcpServers", "mnema"), server_entry(site, alwaysLoad=True)
        if site.scope == "local":
            from mnema_hosts_claude.projects import project_key

            file = self.user_file(".claude.json")
            return [*local, Setting(file, ("projects", project_key(site.root), *keys), server)]
        if site.scope == "project":
            # Started in a subfolder, it reads only the local file. An identical hook runs once.
            return [*hooks, *local, Setting(".mcp.json", keys, server)]
        return [*hooks, Setting(".claude.json", keys, server)]

    def example(self, path: str, cwd: str) -> Payload:
        given = {"file_path": os.path.join(cwd, path), "content": ""}
        return {
            "cwd": cwd,
            "hook_event_name": "PreToolUse",
            "tool_name": "Write",
            "tool_input": given,
        }

    def untrusted(self, site: Site, project: str) -> str:
        from mnema_hosts_claude.projects import skip_reason

        return skip_reason(self, site, project)

    def rules_file(self, globs: Sequence[str]) -> tuple[str, Payload]:
        return ".claude/rules/mnema.md", {"paths": list(globs)}


def _from_another_host(payload: Payload) -> bool:
    """Whether Copilot, VS Code or Cursor ran this hook, as they do. Their adapters answer them."""
    stamped = "timestamp" in payload and not {"permission_mode", "prompt_id"} & payload.keys()
    return stamped or "cursor_version" in payload


def _session_moments(event: str, payload: Payload) -> Iterator[Moment]:
    agent = payload.get("agent_type") or ""
    if event == "SessionStart":
        source = payload.get("source")
        yield SessionOpen(source if source in ("resume", "compact", "clear") else "startup")
    elif event == "UserPromptSubmit" and not payload.get("agent_id"):
        yield from typed_prompt(payload.get("prompt") or "", NOT_TYPED)
    elif event == "SubagentStart":
        yield SubagentStart(agent)
    elif event == "SubagentStop" and agent:  # Compaction fires it too, with no agent.
        yield SubagentStop(agent, payload.get("last_assistant_message") or "")
    elif event == "Stop":
        yield TurnEnd(bool(payload.get("stop_hook_active")))


def _tool_moments(event: str, payload: Payload) -> Iterator[Moment]:
    tool, given = payload["tool_name"], payload.get("tool_input") or {}
    before, after = event == "PreToolUse", event == "PostToolUse"
    if tool in WRITE_TOOLS.split("|") and (before or after):
        path = given.get("file_path") or given["notebook_path"]
        yield tool_write(path, given) if before else AfterWrite((path,))
        if after and _is_memory(path, payload) and (text := _written_text(payload, given)):
            yield MemoryWritten(path, text)
    elif tool in SHELL_TOOLS.split("|") and event in EVENTS and "command" in given:
        command = PowerShellCommand(given["command"]) if tool == "PowerShell" else given["command"]
        yield BeforeCommand(command) if before else AfterCommand(command)
        if event == "PostToolUseFailure" and not payload.get("is_interrupt"):
            output = re.sub(r"\AExit code \d+\n?", "", str(payload.get("error") or ""))
            yield CommandFailed(command, output)
    elif tool == "Artifact" and before and given.get("out_dir"):
        yield BeforeWrite((given["out_dir"],))
    elif tool.startswith("mcp__") and (before or after):
        # The payload's folder follows the agent's `cd`, which no server does.
        start = environment().variables.get("CLAUDE_PROJECT_DIR") or payload.get("cwd") or ""
        yield from mcp_moments(tool, given, before, start)
    elif tool == "Read" and after:
        yield AfterRead((given["file_path"],))
    elif tool == "Agent" and before:
        agent = given.get("subagent_type") or ""
        yield SubagentDispatched(agent, given.get("description") or "")
        yield SubagentTasked(agent, given.get("prompt") or "")
    elif tool == "AskUserQuestion" and after and given.get("answers"):
        yield QuestionAnswered(tuple(map(str, given["answers"].values())))


def _written_text(payload: Payload, given: Payload) -> str:
    """The whole text of the file after the write."""
    if "old_string" in given and (old := dig(payload, "tool_response", "originalFile")):
        return str(old).replace(given["old_string"], given["new_string"])
    # The host rewrites the front matter, and its version says what kind of note this is.
    return str(dig(payload, "tool_response", "content") or given.get("content", ""))


def _is_memory(path: str, payload: Payload) -> bool:
    """Whether the path is one of the host's own memory notes, their index aside."""
    parts = path.replace(os.sep, "/").split("/")
    moved = Claude().user_file(".claude/projects").split(os.sep)
    in_projects = parts[-5:-3] == [".claude", "projects"] or parts[:-3] == moved
    usual = in_projects and parts[-2] == "memory"
    stamped = dig(payload, "tool_response", "memdirStamped")
    return parts[-1] != "MEMORY.md" and path.endswith(".md") and bool(usual or stamped)


def _tokens_used(payload: Payload) -> int:
    for line in newest_lines(payload.get("transcript_path"), "usage"):
        if line.get("type") == "assistant" and (usage := dig(line, "message", "usage")):
            return sum(dig(usage, f"{kind}_tokens") or 0 for kind in TOKEN_KINDS)
    return 0


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(Claude())
