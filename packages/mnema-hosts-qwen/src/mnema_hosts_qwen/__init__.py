"""mnema's adapter for Qwen Code."""

import os
import sys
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
    hook_line,
    hookimpl,
    mcp_moments,
    native_command,
    nested_reply,
    server_entry,
    tool_matcher,
    tool_write,
    typed_prompt,
)

WRITE_TOOLS = "write_file|edit|notebook_edit"
SHELL_TOOLS = "run_shell_command|monitor"
MEDIA_TOOLS = (
    "omni_clip_audio omni_clip_image omni_clip_video omni_convert_image omni_downsample_audio "
    "omni_downsample_image omni_downscale_video omni_extract_audio omni_extract_keyframes "
    "omni_caption_audio omni_caption_image omni_ocr_image omni_transcribe_audio "
    "omni_understand_video_segments"
)
OTHER_TOOLS = (
    "agent artifact ask_user_question create_sub_session cron_create cron_delete cron_list "
    "display_image enter_plan_mode enter_worktree exec exit_plan_mode exit_worktree get_goal glob "
    "grep_search image_gen list_agents list_directory loop_wakeup lsp omni_recall_media_memory "
    "propose_goal read_file read_mcp_resource record_artifact record_source report_findings "
    "request_shutdown send_message skill structured_output task_create task_list task_stop "
    "task_update team_create team_delete team_plan_approval todo_write tool_call tool_search "
    "update_goal web_fetch web_search workflow zoom_image"
)
HOOKED = f"{WRITE_TOOLS}|{SHELL_TOOLS}"
EVENTS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": tool_matcher(f"{HOOKED}|omni_(?!recall).*|agent", "mcp__.*_"),
    "PostToolUse": tool_matcher(f"{HOOKED}|ask_user_question|read_file", "mcp__.*_"),
    "PostToolUseFailure": f"^({SHELL_TOOLS})$",
    "SubagentStart": "",
    "SubagentStop": "",
    "Stop": "",
}
HEARD_EVENTS = ("SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure")
NOT_TYPED = "task-notification system-reminder teammate_message"
SETTINGS = ".qwen/settings.json"
MEMORY_VARIABLES = ("QWEN_CODE_MEMORY_BASE_DIR", "QWEN_RUNTIME_DIR", "QWEN_HOME")


class Qwen(Host):
    """Translates Qwen Code's hook payloads, and says where its settings go."""

    name = "qwen"
    title = "Qwen Code"
    program = "qwen"
    measured = "0.24.4"
    shell_variables = ("QWEN_CODE", "QWEN_CODE_SESSION_ID")
    session_variable = "QWEN_CODE_SESSION_ID"
    off_switches = ("disableAllHooks",)
    client = "qwen-cli"
    scope = "user"
    loads: Mapping[str, Any] = {
        "files": ("QWEN.md", "AGENTS.md"),
        "from_parents": True,
        "imports": ("QWEN.md", "AGENTS.md"),
        "subagents": ("*",),
    }
    relocations: Mapping[str, str] = {
        ".qwen/mcpApprovals.json": "$QWEN_CODE_MCP_APPROVALS_PATH",
        ".qwen": "$QWEN_HOME",
    }
    gated_tools = (*HOOKED.split("|"), *MEDIA_TOOLS.split())
    other_tools = OTHER_TOOLS.split()
    skill_folders = (".agents/skills", ".agents/skills")
    other_skill_folders = (".qwen/skills",)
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
        translate = _tool_moments if "tool_name" in payload else _session_moments
        moments = [*translate(event, payload)]
        return Call(session, moments, event in HEARD_EVENTS) if moments else None

    def write(self, payload: Payload, reply: Reply) -> Payload | None:
        return nested_reply(payload["hook_event_name"], reply)

    def settings(self, site: Site) -> list[Setting]:
        # Qwen Code would put the value of $PATH in the line, where cmd could misread it.
        line = hook_line(self.name, cmd=True).replace("$PATH", "${PATH-}")
        server = server_entry(site, alwaysLoadTools=True)
        return [
            *hook_groups(site._replace(hook=line), SETTINGS, EVENTS),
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
        from mnema_hosts_qwen.approval import skip_reason

        return "" if site.scope == "user" else skip_reason(self, site, project, SETTINGS)

    def rules_file(self, globs: Sequence[str]) -> tuple[str, Payload]:
        return ".qwen/rules/mnema.md", {"paths": list(globs)}


def _session_moments(event: str, payload: Payload) -> Iterator[Moment]:
    agent = payload.get("agent_type") or ""
    if event == "SessionStart":
        source = payload.get("source")
        yield SessionOpen(source if source in ("resume", "compact", "clear") else "startup")
    elif event == "UserPromptSubmit" and payload.get("submitted_prompt"):
        # The event also fires after every tool result, without this field.
        yield from typed_prompt(payload["submitted_prompt"], NOT_TYPED)
    elif event == "SubagentStart":
        yield SubagentStart(agent)
    elif event == "SubagentStop":
        yield SubagentStop(agent, payload.get("last_assistant_message") or "")
    elif event == "Stop":
        yield TurnEnd(bool(payload.get("stop_hook_active")))


def _tool_moments(event: str, payload: Payload) -> Iterator[Moment]:
    tool, given = payload["tool_name"], payload.get("tool_input") or {}
    before, after = event == "PreToolUse", event == "PostToolUse"
    if tool in WRITE_TOOLS.split("|") and (before or after):
        path = given.get("file_path") or given["notebook_path"]
        yield tool_write(path, given) if before else AfterWrite((path,))
        text = given.get("content") or dig(payload, "tool_response", "returnDisplay", "newContent")
        if after and text and _is_memory(path):
            yield MemoryWritten(path, text)
    elif tool in SHELL_TOOLS.split("|") and event in EVENTS:
        command, cwd = native_command(given["command"], _shell()), given.get("directory") or ""
        yield BeforeCommand(command, cwd) if before else AfterCommand(command)
        if event == "PostToolUseFailure" and not payload.get("is_interrupt"):
            yield CommandFailed(command, _printed(str(payload.get("error") or ""), command))
    elif tool in MEDIA_TOOLS.split() and before and given.get("outputDir"):
        yield BeforeWrite((given["outputDir"],))
    elif tool.startswith("mcp__") and (before or after):
        yield from mcp_moments(tool, given, before, payload.get("cwd") or "")
    elif tool == "read_file" and after:
        yield AfterRead((given["file_path"],))
    elif tool == "agent" and before:
        agent = given.get("subagent_type") or ""
        yield SubagentDispatched(agent, given.get("description") or "")
        yield SubagentTasked(agent, given.get("prompt") or "")
    elif tool == "ask_user_question" and after:
        lines = str(dig(payload, "tool_response", "llmContent")).splitlines()
        yield QuestionAnswered(tuple(line.partition("**: ")[2] for line in lines if "**: " in line))


def _shell() -> str:
    """Qwen Code's shell on Windows: Git Bash if it was started there, and otherwise ComSpec."""
    system, terminal = (environment().variables.get(name, "") for name in ("MSYSTEM", "TERM"))
    inside = system.startswith(("MINGW", "MSYS")) or "msys" in terminal or "cygwin" in terminal
    if inside or sys.platform != "win32":
        return "bash"
    chosen = environment().variables.get("COMSPEC", "")
    return chosen if chosen.lower().endswith(("powershell.exe", "pwsh.exe")) else "cmd"


def _printed(error: str, command: str) -> str:
    """What a command printed, out of the host's report on it. Any other error is given whole."""
    report = error.removeprefix(f"Command: {command}")
    output, found, _ = report.partition("\nOutput: ")[2].rpartition("\nError: ")
    return ("" if output == "(empty)" else output) if found else error


def _is_memory(path: str) -> bool:
    """Whether the path is one of the host's own notes on a project, their index aside."""
    variables, path = environment().variables, path.replace(os.sep, "/")
    moved = next(filter(None, map(variables.get, MEMORY_VARIABLES)), "")
    base = os.path.abspath(environment().expand_home(moved)) if moved else "/.qwen"
    inside = path.partition(f"{base.replace(os.sep, '/')}/")[2].split("/")
    # ~/.qwen/memories holds notes about the person, which belong to no project.
    return inside[0] == "projects" and inside[2:3] == ["memory"] and inside[-1] != "MEMORY.md"


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(Qwen())
