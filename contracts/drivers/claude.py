"""Claude Code."""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import saved
from harness.driver import Driver
from harness.project import Project
from harness.steps import Action, Ask, Edit, EditCell, Mcp, Read, Shell, Write
from mnema.testing import Say, ToolCall
from mnema.testing.dialects import anthropic

PERSON = {"command": sys.executable, "args": [str(Path(__file__).parents[1] / "harness/person.py")]}


@dataclass
class Claude(Driver):
    asking: bool = False
    """Have someone there to answer, without whom a headless run has no tool for questions."""

    name = "claude"
    package = "@anthropic-ai/claude-code"
    version = "2.1.358"
    program = "claude"
    hooks = ".claude/settings.json"
    dialect = anthropic
    notebooks = True
    full = 980_000
    summarise = "create a detailed summary of the conversation"

    def configure(self, home: Path, url: str) -> dict[str, str]:
        welcomed = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": ["dummy"]},
        }
        saved.update(home / ".claude.json", welcomed)
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def arguments(self, prompt: str, url: str) -> list[str]:
        person = (
            *("--mcp-config", json.dumps({"mcpServers": {"person": PERSON}})),
            *("--permission-prompt-tool", "mcp__person__answer"),
        )
        return [
            *("--print", prompt),
            *(person if self.asking else ()),
            *("--permission-mode", "acceptEdits"),
            *("--allowedTools", "Bash,mcp__mnema"),
        ]

    def interactive(self, prompt: str) -> list[str]:
        return ["--permission-mode", "acceptEdits", prompt]

    def trust(self, project: Project, program: Path) -> None:
        file = project.sandbox.home / ".claude.json"
        folders = saved.load(file).get("projects", {})
        folders.setdefault(str(project.root), {})["hasTrustDialogAccepted"] = True
        saved.update(file, {"projects": folders})
        if (project / ".mcp.json").exists():
            servers = {"enabledMcpjsonServers": ["mnema"]}
            saved.update(project / ".claude/settings.local.json", servers)

    def calls(self, action: Action, project: Path) -> list[ToolCall]:
        match action:
            case Read(path):
                return [ToolCall("Read", {"file_path": str(project / path)})]
            case Write(path, content):
                return [ToolCall("Write", {"file_path": str(project / path), "content": content})]
            case Edit(path, old, new):
                file = {"file_path": str(project / path)}
                change = {"old_string": old, "new_string": new}
                return [ToolCall("Read", file), ToolCall("Edit", file | change)]
            case EditCell(path, source):
                file = str(project / path)
                cell = {"notebook_path": file, "cell_id": "first", "new_source": source}
                return [ToolCall("Read", {"file_path": file}), ToolCall("NotebookEdit", cell)]
            case Shell(command):
                return [ToolCall("Bash", {"command": command})]
            case Mcp(tool, arguments):
                return [ToolCall(f"mcp__mnema__{tool}", arguments)]
            case Ask(question, options):
                choices = [{"label": each, "description": each} for each in options]
                asked = {"question": question, "header": "Choice", "options": choices}
                return [
                    ToolCall("AskUserQuestion", {"questions": [asked | {"multiSelect": False}]})
                ]

    def memory(self, home: Path, project: Path) -> Path:
        return home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project)) / "memory"

    def delegate(self, prompt: str) -> list[ToolCall]:
        task = {"description": "A part of the work", "subagent_type": "general-purpose"}
        return [ToolCall("Agent", {**task, "prompt": prompt, "run_in_background": False})]

    def summary(self, text: str) -> Say:
        return Say(f"<summary>{text}</summary>")
