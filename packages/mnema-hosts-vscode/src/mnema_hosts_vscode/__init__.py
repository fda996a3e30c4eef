"""mnema's adapter for VS Code's agent. Documented, not measured.

VS Code has two harnesses that run the same hook file. The Copilot harness is Copilot CLI's own
runtime and sends its payloads; the Local harness sends others.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import mnema_hosts_copilot as copilot
from mnema.plugin import (
    Call,
    Host,
    Payload,
    Reply,
    Session,
    Setting,
    Site,
    environment,
    hookimpl,
    nested_reply,
    server_entry,
)
from mnema_hosts_vscode import local

# Copilot's events include all of the Local harness's that mnema uses.
LOCAL_TOOLS = "|".join([*local.GATED_TOOLS, "read_file", "runSubagent", "mcp_.*"])
EVENTS = {event: on and f"{on}|^({LOCAL_TOOLS})$" for event, on in copilot.EVENTS.items()}
HOOKS = {"project": ".github/hooks/mnema-vscode.json", "user": ".copilot/hooks/mnema-vscode.json"}
PROFILES = (
    "Library/Application Support/Code/User",
    "AppData/Roaming/Code/User",
    ".config/Code/User",
)
COPILOT = copilot.Copilot()


class VSCode(Host):
    """Translates the hook payloads of VS Code's agent, and says where its settings go."""

    name = "vscode"
    title = "VS Code's agent"
    program = "code"
    client = "Visual Studio Code"
    off_switches = ("disableAllHooks", "chat.useHooks", "chat.hookFilesLocations")
    other_hook_files = (".vscode/settings.json",)
    loads: Mapping[str, Any] = {
        "files": ("AGENTS.md", ".github/copilot-instructions.md"),
        "rules": ((".github/instructions", ".instructions.md", "applyTo"),),
        "later": ("write",),
    }
    relocations: Mapping[str, str] = {
        ".copilot": "$COPILOT_HOME",
        ".config/Code": "$XDG_CONFIG_HOME/Code",
    }
    gated_tools = local.GATED_TOOLS
    other_tools = local.OTHER_TOOLS.split()
    skill_folders = (".agents/skills", ".agents/skills")
    other_skill_folders = (".claude/skills",)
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
        "skills",
    )
    unused_channels = ("memory",)
    trust = "Trust the workspace, and start the mnema server when VS Code offers to."

    def read(self, payload: Payload) -> Call | None:
        if _in_copilot_harness(payload):
            return None if _another_copy_answers(self, payload) else COPILOT.read(payload)
        id = payload.get("session_id") or payload.get("sessionId") or ""
        cwd, subagent = payload.get("cwd") or ".", payload.get("agent_id") or ""
        session, event = Session(id, cwd, subagent, can_ask=True), _event_name(payload)
        translate = local.tool_moments if "tool_name" in payload else local.session_moments
        moments = [*translate(event, payload)]
        return Call(session, moments, event not in ("PreCompact", "Stop")) if moments else None

    def write(self, payload: Payload, reply: Reply) -> Payload | None:
        if _in_copilot_harness(payload):
            return COPILOT.write(payload, reply)
        output = nested_reply(_event_name(payload), reply)
        if "decision" in output:
            return {"hookSpecificOutput": {"hookEventName": "Stop", **output}}
        return output

    def settings(self, site: Site) -> list[Setting]:
        hook = {"type": "command", "command": site.hook, "timeout": 15}
        hooks = {event: hook | {"matcher": on} if on else hook for event, on in EVENTS.items()}
        existing = (folder for folder in PROFILES if os.path.isdir(f"{site.root}/{folder}"))
        profile = next(existing, PROFILES[-1])
        servers = f"{'.vscode' if site.scope == 'project' else profile}/mcp.json"
        return [
            Setting(HOOKS[site.scope], ("version",), 1),
            *(Setting(HOOKS[site.scope], ("hooks", on), hooks[on], listed=True) for on in EVENTS),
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


def _in_copilot_harness(payload: Payload) -> bool:
    """Whether Copilot's runtime ran this hook. An editor may only have inherited its variables."""
    variables = environment().variables
    marked = variables.get("COPILOT_CLI") or variables.get("COPILOT_PROJECT_DIR")
    has_its_tool = payload.get("tool_name") in ("Write", "Edit", "Bash")
    return bool(has_its_tool or marked) and not copilot.is_from_local_harness(payload)


def _another_copy_answers(host: Host, payload: Payload) -> bool:
    """Whether Copilot's runtime also runs a hook that goes first: Copilot CLI's, or the user's."""
    variables = environment().variables
    if os.path.isfile(host.user_file(copilot.HOOKS["user"])):
        return True
    folder = variables.get("COPILOT_HOOK_DIR", "")
    project = variables.get("COPILOT_PROJECT_DIR") or payload.get("cwd") or "."
    in_project = os.path.isfile(os.path.join(project, copilot.HOOKS["project"]))
    if ".github" in folder.split(os.sep)[-2:]:
        # The user's copy from 0.1.0 has fewer events.
        site = Site("user", "", "", ())
        hooks = site.load(host.user_file(HOOKS["user"])).get("hooks") or ()
        return in_project or (_event_name(payload) or "SubagentStart") in hooks
    # This is the user's copy, which runs in a folder that is not trusted too.
    return in_project and not COPILOT.untrusted(Site("project", project, "", ()), project)


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(VSCode())
