"""A throwaway checkout, in which a test runs the real commands and the real hook."""

import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from mnema.environment import Environment, applied
from mnema.hooks.dispatch import run_moments
from mnema.plugin import Call, Context, Host, Moment, Reply, Session
from mnema.plugins.cache import installed_plugins
from mnema.policy.writes import Projects


class Result(NamedTuple):
    """A command's exit code, standard output and standard error."""

    code: int
    out: str
    err: str

    @property
    def json(self) -> Any:
        return json.loads(self.out or "{}")


class Person:
    """Someone with a home folder, and so a key, of their own."""

    def __init__(self, home: Path) -> None:
        home.mkdir(exist_ok=True)
        self.home, self.mnema_home = home, home / ".mnema"
        self.env = {"HOME": str(home), "USERPROFILE": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_NAME": home.name, f"GIT_{role}_EMAIL": "test@example.com"}


class Clone:
    """A folder in which a person works, with every plugin that this Python has installed."""

    def __init__(self, root: Path, person: Person) -> None:
        self.root, self.person = root, person

    def write(self, path: str, text: str = "") -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())

    def run(self, *command: object, code: int | None = None, stdin: str | bytes = "") -> Result:
        """Run a program, and assert its exit code if `code` is given."""
        args, env = [str(word) for word in command], os.environ | self.person.env
        given = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(
            args, input=given, cwd=self.root, env=env, capture_output=True, timeout=120
        )
        result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
        assert code in (None, result.code), result
        return result

    def git(self, *args: object, check: bool = True) -> str:
        return self.run("git", *args, code=0 if check else None).out.strip()

    def commit(self, message: str = "Work") -> str:
        """Commit everything, and return the commit's hash."""
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def mnema(self, *args: object, code: int | None = 0) -> Result:
        return self.run(sys.executable, "-m", "mnema", *args, code=code)

    def json(self, *args: object, **options: Any) -> Any:
        return self.mnema(*args, "--json", **options).json

    def decide(self, title: str, *options: str, accept: bool = True) -> str:
        """Record a decision, with options such as `"--refuses", "src"`, and return its id."""
        accepted = ("--accept", "Agreed.") if accept else ()
        why = f"The reason behind: {title.lower()}."
        return str(self.json("decision", "record", title, why, *options, *accepted)["id"])

    def verdict(self, path: str) -> str:
        """What an agent's write to a path would get: "refuse", "ask", "governs" or "none"."""
        return str(self.json("why", path)["verdict"])

    def hook(self, host: str, payload: object) -> Result:
        """Run an installed host's hook on a payload."""
        return self.run(sys.executable, "-m", "mnema.hook", host, code=0, stdin=json.dumps(payload))

    def ask(self, moment: Moment, session: str = "session", can_ask: bool = True) -> Reply:
        """What a session is told at a moment, whatever its host. It runs in this process."""
        call = Call(Session(session, str(self.root), can_ask=can_ask), [moment])
        environment = Environment(os.environ | self.person.env)
        with applied(environment), closing(Projects(installed_plugins())) as projects:
            context = Context(projects.project(str(self.root)), projects, "test", call.session)
            return run_moments(context, call, Host.ceiling)
