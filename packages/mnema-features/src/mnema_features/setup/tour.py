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

KEPT = ("PATH", "SYSTEMROOT", "PYTHONPATH", "LANG", "TMPDIR", "TEMP")
STORY = {
    "Start a record. A signing key is made on first use.": "init -y",
    "Record a decision, with its reason and what was turned down.": (
        'decision record "Keep money as integer cents" "Float sums drift." '
        '--alternatives "Decimal strings"'
    ),
    "A person accepts it.": 'decision move accept ADR-1 --note "Agreed in review."',
    "Give it an address, and it becomes a rule.": "link ADR-1 src/billing --rel refuses-a-write",
}
TARGET = "src/billing/invoice.py"


class Scene(NamedTuple):
    title: str
    command: str
    output: str


def tour() -> Iterator[Scene]:
    """Raises MnemaError if any step does not end as the story says."""
    with tempfile.TemporaryDirectory(prefix="mnema-tour-") as folder:
        stage = Stage(Path(folder).resolve())
        for title, command in STORY.items():
            yield stage.mnema(title, command)
        hosts = [
            host
            for host in installed_plugins().all_hosts()
            if host.example(TARGET, str(stage.project))
        ]
        hosts.sort(key=lambda host: not host.measured)
        if hosts:
            yield from stage.session(hosts[0])
        else:
            yield stage.mnema(
                "No host adapter is installed, so ask the gate directly.", f"why {TARGET}"
            )
        yield stage.mnema("Anyone can check the record, with no key.", "verify")
        (segment,) = stage.project.glob(".mnema/tails/*/000001.jsonl")
        segment.write_bytes(segment.read_bytes().replace(b"integer cents", b"integer euros"))
        yield stage.mnema('Now change one word in the log, "cents" to "euros".', "verify", expect=1)


class Stage:
    def __init__(self, folder: Path) -> None:
        self.folder, self.project, home = folder, folder / "shop", folder / "home"
        (self.project / TARGET).parent.mkdir(parents=True)
        home.mkdir()
        self.env = {name: os.environ[name] for name in KEPT if name in os.environ}
        self.env |= {"HOME": str(home), "USERPROFILE": str(home)}

    def session(self, host: Host) -> Iterator[Scene]:
        yield self.mnema(f"Install the hooks into {host.title}.", f"host install {host.name}")
        yield self.mnema("Every session now opens knowing the decision.", "brief")
        payload = json.dumps(host.example(TARGET, str(self.project)))
        said = self._run(["mnema.hook", host.name], 0, payload)
        if "ADR-1" not in said:
            raise MnemaError(f"the tour's write was not refused; the hook said: {said!r}")
        command = f"echo {shlex.quote(self._tidy(payload))} | mnema-hook {host.name}"
        title = f"The agent tries to write {TARGET}. {host.title} asks the hook first."
        yield Scene(title, command, json.dumps(json.loads(said), indent=2))

    def mnema(self, title: str, command: str, expect: int = 0) -> Scene:
        return Scene(title, f"mnema {command}", self._run(["mnema", *shlex.split(command)], expect))

    def _run(self, module: list[str], expect: int, stdin: str = "") -> str:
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
        return self._tidy(done.stdout.rstrip())

    def _tidy(self, said: str) -> str:
        return said.replace(str(self.folder), "")
