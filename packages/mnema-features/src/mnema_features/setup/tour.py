"""The whole story, played through the real commands in a throwaway folder and home."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mnema.plugin import Host
from mnema.sdk import MnemaError, installed_plugins

INHERITED_VARIABLES = ("PATH", "SYSTEMROOT", "PYTHONPATH", "LANG", "TMPDIR", "TEMP")
STORY = {
    "Start a record. A signing key is made on first use.": "init -y",
    "Record a decision, with its reason and what was turned down.": (
        'decision record "Keep money as integer cents" "Float sums drift." '
        '--alternatives "Decimal strings"'
    ),
    "A person accepts it.": 'decision accept ADR-1 --note "Agreed in review."',
    "Give it an address, and it becomes a rule.": "link ADR-1 src/billing --rel refuses-a-write",
    "A rule can also be about what a write adds, anywhere.": (
        "link ADR-1 'float\\(' --rel refuses-content --in '**/*.py' --example 'float(total)'"
    ),
    "See what breaks it today. Old violations stop nobody; new ones are refused.": "scan",
}
TARGET = "src/billing/invoice.py"


class Scene(NamedTuple):
    """One step of the tour: a command, and what it printed."""

    title: str
    command: str
    output: str


def tour() -> Iterator[Scene]:
    """Play the story. Raises MnemaError if any step does not end as it should."""
    with tempfile.TemporaryDirectory(prefix="mnema-tour-") as folder:
        stage = Stage(Path(folder).resolve())
        for title, command in STORY.items():
            yield stage.mnema(title, command)
        measured_first = sorted(installed_plugins().all_hosts(), key=lambda host: not host.measured)
        if hosts := [host for host in measured_first if host.example(TARGET, str(stage.project))]:
            yield from stage.session(hosts[0])
        else:
            title = "No host adapter is installed, so ask the gate directly."
            yield stage.mnema(title, f"why {TARGET}")
        yield stage.mnema("Anyone can check the record, with no key.", "verify")
        for segment in stage.project.glob(".mnema/tails/*/000001.jsonl"):
            segment.write_bytes(segment.read_bytes().replace(b"integer cents", b"integer euros"))
        yield stage.mnema('Now change one word in the log, "cents" to "euros".', "verify", expect=1)


class Stage:
    """The throwaway project and home that the tour's commands run in."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.project, home = folder, folder / "shop", folder / "home"
        (self.project / TARGET).parent.mkdir(parents=True)
        (self.project / "src/report.py").write_text("total = float(cents) / 100\n", "utf-8")
        home.mkdir()
        self.env = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
        self.env |= {"HOME": str(home), "USERPROFILE": str(home)}

    def session(self, host: Host) -> Iterator[Scene]:
        """Install a host, and have its hook refuse a write."""
        yield self.mnema(f"Install the hooks into {host.title}.", f"host install {host.name}")
        yield self.mnema("Every session now opens knowing the decision.", "brief")
        payload = json.dumps(host.example(TARGET, str(self.project)))
        reply = self._run(["mnema.hook", host.name], stdin=payload)
        if "ADR-1" not in reply:
            raise MnemaError(f"the tour's write was not refused; the hook said: {reply!r}")
        command = f"echo {shlex.quote(self._without_folder(payload))} | mnema-hook {host.name}"
        title = f"The agent tries to write {TARGET}. {host.title} asks the hook first."
        yield Scene(title, command, json.dumps(json.loads(reply), indent=2))

    def mnema(self, title: str, command: str, expect: int = 0) -> Scene:
        """Run a command of mnema's, which must exit with the code `expect`."""
        return Scene(title, f"mnema {command}", self._run(["mnema", *shlex.split(command)], expect))

    def _run(self, module: list[str], expect: int = 0, stdin: str = "") -> str:
        done = subprocess.run(
            [sys.executable, "-P", "-m", *module],
            input=stdin,
            cwd=self.project,
            env=self.env,
            encoding="utf-8",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        if done.returncode != expect:
            raise MnemaError(f"the tour's step {module} exited {done.returncode}: {done.stdout}")
        return self._without_folder(done.stdout.rstrip())

    def _without_folder(self, output: str) -> str:
        return output.replace(str(self.folder), "")
