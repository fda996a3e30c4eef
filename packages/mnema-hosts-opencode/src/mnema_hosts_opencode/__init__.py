"""mnema's adapter for OpenCode, which has no hook commands: plugin.js relays its events."""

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
    hookimpl,
    patch_paths,
)

FOLDERS = {"project": ("", ".opencode/"), "user": (".config/opencode/",)}
HEARD = ("open", "chat.message", "tool.execute.after")


class OpenCode(Host):
    name = "opencode"
    title = "OpenCode"
    program = "opencode"
    measured = "1.19.5"
    shell_variables = ("OPENCODE",)
    client = "opencode"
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

    def read(self, payload: Payload) -> Call | None:
        event, own = payload.get("event", ""), dig(payload, "input", "sessionID") or ""
        parent = payload.get("parent")
        session = Session(parent or own, payload.get("cwd") or ".", own if parent else "")
        moments = [
            *(_tool(event, payload) if event.startswith("tool.") else _event(event, payload))
        ]
        return Call(session, moments, event in HEARD) if moments else None

    def write(self, payload: Payload, reply: Reply) -> Payload | None:
        said = {
            "refuse": reply.reason if reply.verdict else "",
            "text": reply.text,
            "warning": reply.warning,
        }
        return {key: each for key, each in said.items() if each}

    def settings(self, site: Site) -> list[Setting]:
        with open(os.path.join(os.path.dirname(__file__), "plugin.js"), encoding="utf-8") as file:
            plugin = file.read().replace('"@hook"', json.dumps(site.hook))
        folders = FOLDERS[site.scope]
        source = plugin.replace('"@server"', json.dumps(list(site.server)))
        found = [Setting(f"{folders[-1]}plugins/mnema.js", (), source)]
        # The plugin registers the server itself. Where people keep a config, they expect it there.
        files = (f"{folder}opencode.{suffix}" for folder in folders for suffix in ("jsonc", "json"))
        if used := next((each for each in files if os.path.exists(f"{site.root}/{each}")), None):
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


def _event(event: str, payload: Payload) -> Iterator[Moment]:
    subagent = bool(payload.get("parent"))
    if event == "open":
        yield SubagentStart() if subagent else SessionOpen(payload.get("source") or "startup")
    elif event == "chat.message" and not subagent:
        parts = dig(payload, "output", "parts") or ()
        typed = [each["text"] for each in parts if each.get("text") and not each.get("synthetic")]
        if typed:
            yield PromptSubmitted("\n".join(typed))
    elif event == "session.idle" and not subagent:
        yield TurnEnd(bool(payload.get("again")))


def _tool(event: str, payload: Payload) -> Iterator[Moment]:
    tool, before = dig(payload, "input", "tool"), event == "tool.execute.before"
    given = dig(payload, "output" if before else "input", "args") or {}
    if tool in ("write", "edit", "multiedit", "apply_patch"):
        paths = patch_paths(given["patchText"]) if tool == "apply_patch" else (given["filePath"],)
        texts = map(given.get, ("content", "oldString", "newString"))
        yield BeforeWrite(paths, *texts) if before else AfterWrite(paths)
    elif tool == "bash":
        command = given["command"]
        yield (
            BeforeCommand(command, given.get("workdir") or "") if before else AfterCommand(command)
        )
    elif tool == "task" and before:
        yield SubagentDispatched(given.get("subagent_type") or "", given.get("description") or "")
    elif tool == "task":
        result = str(dig(payload, "output", "output")).partition("<task_result>")[2]
        yield SubagentStop(
            given.get("subagent_type") or "", result.partition("</task_result>")[0].strip()
        )
    elif tool == "question" and not before:
        answers = dig(payload, "output", "metadata", "answers") or ()
        yield QuestionAnswered(tuple(one for each in answers for one in each))


@hookimpl
def mnema_register_hosts(register: Callable[[Host], None]) -> None:
    register(OpenCode())
