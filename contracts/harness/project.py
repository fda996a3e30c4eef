"""A repository, and the `mnema` command as a person runs it there."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harness.sandbox import Sandbox

MNEMA = Path(sys.executable).with_name("mnema")
BATCH = """
import contextlib, json, sys
from mnema.cli import cli

with contextlib.redirect_stdout(sys.stderr):
    statuses = [cli.main(each, standalone_mode=False) for each in json.loads(sys.argv[1])]
print(json.dumps(statuses))
"""


def decision(title: str, rationale: str, *options: str) -> list[str]:
    """The arguments that record a decision and accept it."""
    return ["decision", "record", title, rationale, *options, "--accept", "Agreed."]


class Project:
    def __init__(self, root: Path, sandbox: Sandbox) -> None:
        self.root, self.sandbox = root, sandbox
        root.mkdir()
        self.git("init", "--initial-branch", "main")
        self.git("config", "user.name", "Ada")
        self.git("config", "user.email", "ada@example.com")
        self.git("commit", "--allow-empty", "--message", "Begin")

    def __truediv__(self, path: str) -> Path:
        return self.root / path

    def add(self, path: str, content: str = "") -> None:
        (self / path).parent.mkdir(parents=True, exist_ok=True)
        (self / path).write_text(content, encoding="utf-8")

    def read(self, path: str) -> str | None:
        return (self / path).read_text(encoding="utf-8") if (self / path).exists() else None

    def git(self, *arguments: str) -> str:
        return self.sandbox.run(["git", *arguments], self.root)

    def mnema(self, *arguments: str) -> str:
        """Run mnema, which must exit 0."""
        return self.sandbox.run([MNEMA, *arguments], self.root)

    def batch(self, *commands: Sequence[str]) -> None:
        """Run several mnema commands, for the price of one start."""
        if any(statuses := self.python(BATCH, json.dumps(commands))):
            raise RuntimeError(f"{commands} exited with {statuses}")

    def python(self, source: str, *arguments: str) -> Any:
        """Run code beside mnema as the person would, and return the JSON that it prints."""
        return json.loads(self.sandbox.run([sys.executable, "-c", source, *arguments], self.root))

    def decide(self, title: str, rationale: str, *options: str) -> None:
        self.mnema(*decision(title, rationale, *options))

    def events(self, kind: str) -> list[dict[str, Any]]:
        events = json.loads(self.mnema("timeline", "--limit", "500", "--json"))["events"]
        return [each for each in events if each["kind"] == kind]

    def notes(self) -> list[dict[str, Any]]:
        return json.loads(self.mnema("notes", "--json"))["notes"]

    def decisions(self) -> list[dict[str, Any]]:
        return json.loads(self.mnema("decision", "list", "--json"))["decisions"]
