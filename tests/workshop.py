"""People and checkouts for the tests: real git, the real commands and the real hook."""

import contextlib
import io
import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from mnema import cli

SCRIPTS = Path(sysconfig.get_path("scripts"))
PAYLOADS = Path(__file__).parent / "payloads"


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out or "{}")


class Person:
    """A home folder, and so a key."""

    def __init__(self, home):
        home.mkdir(exist_ok=True)
        self.home, self.mnema_home = home, home / ".mnema"
        self.env = {"HOME": str(home), "USERPROFILE": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_NAME": home.name, f"GIT_{role}_EMAIL": "test@example.com"}


class Clone:
    def __init__(self, root, person):
        self.root, self.person = root, person

    @classmethod
    def create(cls, root, person):
        root.mkdir(parents=True)
        made = cls(root, person)
        made.git("init", "-q", "-b", "main")
        made.write("README.md", "A shop.\n")
        made.commit()
        return made

    def __truediv__(self, path):
        return self.root / path

    def clone(self, name, person=None, *options):
        root = self.root.parent / name
        self.git("clone", "-q", *options, self.root, root)
        return Clone(root, person or self.person)

    def write(self, path, text=""):
        (self / path).parent.mkdir(parents=True, exist_ok=True)
        (self / path).write_bytes(text.encode())

    def git(self, *args, check=True):
        done = self.run("git", *args)
        assert not (check and done.code), done
        return done.out.strip()

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *command, stdin="", cwd=".", env=None):
        """Run a process. `mnema` and `mnema-hook` are this environment's own."""
        program = SCRIPTS / command[0] if str(command[0]).startswith("mnema") else command[0]
        done = subprocess.run(
            [str(each) for each in (program, *command[1:])],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            cwd=self / cwd,
            env={**os.environ, **self.person.env, **(env or {})},
            capture_output=True,
            timeout=120,
        )
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())

    def mnema(self, *args, code=0, stdin="", cwd=".", env=None):
        """Run a command in this process, and assert its exit code unless `code` is None."""
        out, err = io.StringIO(), io.StringIO()
        given = io.TextIOWrapper(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin))
        with (
            mock.patch.dict(os.environ, {"MNEMA_DEBUG": "1", **self.person.env, **(env or {})}),
            mock.patch.object(sys, "stdin", given),
            contextlib.chdir(self / cwd),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            result = Result(cli.run([str(arg) for arg in args]), out.getvalue(), err.getvalue())
        assert code in (None, result.code), result
        return result

    def json(self, *args, **options):
        return self.mnema(*args, "--json", **options).json

    def decide(self, title, *options, accept=True):
        """Record a decision, and return its id."""
        accepted = ("--accept", "Agreed.") if accept else ()
        why = f"The reason behind: {title.lower()}."
        return self.json("decision", "record", title, why, *options, *accepted)["id"]

    def verdict(self, path):
        return self.json("why", path)["verdict"]

    def segments(self):
        return sorted(self.root.glob(".mnema/tails/*/0*.jsonl"))

    def hook(self, name, host="claude", env=None, **changes):
        """Run the hook on a payload captured from a real host, moved into this checkout."""
        captured = (PAYLOADS / host / f"{name}.json").read_text(encoding="utf-8")
        moved = captured.replace('"/project', json.dumps(self.root.as_posix())[:-1])
        payload = json.loads(moved) | {"session_id": "session"} | changes
        return self.run("mnema-hook", host, stdin=json.dumps(payload), env=env)

    def before_write(self, path, **changes):
        """What Claude Code is told before it writes a path, as given or from the root."""
        given = {"file_path": os.path.join(self.root, path), "content": "x"}
        return said(self.hook("pre-write", **{"tool_input": given, **changes}))

    def before_command(self, command, **changes):
        return said(self.hook("pre-shell", tool_input={"command": command}, **changes))

    def shell(self, command):
        """Run a command between the hooks, as a host would, and return what the model is told."""
        assert self.before_command(command).decision is None
        self.run("bash", "-c", command)
        return said(self.hook("post-shell", tool_input={"command": command})).text


class Said(NamedTuple):
    decision: str | None
    reason: str
    text: str
    warning: str


def said(result):
    """A reply in Claude Code's dialect."""
    assert result.code == 0, result
    get = result.json.get("hookSpecificOutput", {}).get
    texts = get("permissionDecisionReason", ""), get("additionalContext", "")
    return Said(get("permissionDecision"), *texts, result.json.get("systemMessage", ""))
