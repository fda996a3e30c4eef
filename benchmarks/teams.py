"""A team of 50 clones and an organisation of 20 repositories, converging through plain git."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from bench import AUTHOR, SCRIPTS, table

CLONES, REPOSITORIES = 50, 20


class Checkout:
    """With a home, and so a key, of its own."""

    def __init__(self, folder: Path, source: Path | None = None) -> None:
        self.root = folder / "project"
        self.root.mkdir(parents=True)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), **AUTHOR}
        self.git(*(("clone", "-q", str(source), ".") if source else ("init", "-q", "-b", "main")))

    def git(self, *args: str) -> None:
        subprocess.run(["git", *args], cwd=self.root, env=self.env, check=True)

    def mnema(self, *args: str) -> dict:
        command = [SCRIPTS / "mnema", *args, "--json"]
        return json.loads(subprocess.check_output(command, cwd=self.root, env=self.env))

    def decide(self, path: str) -> None:
        self.mnema(
            "decision", "record", f"Keep {path}", "Why.", "--refuses", path, "--accept", "Yes."
        )
        self.commit()

    def commit(self) -> None:
        self.git("add", "-A")
        self.git("commit", "-qm", "Work")


def team(folder: Path) -> str:
    """Everyone writes without seeing the others, then merges or rebases. A conflict would raise."""
    first, hub = Checkout(folder / "first"), folder / "hub"
    first.mnema("init", "-y")
    first.commit()
    first.git("clone", "-q", "--bare", ".", str(hub))
    clones = [Checkout(folder / str(number), hub) for number in range(CLONES)]
    for number, clone in enumerate(clones):
        clone.decide(f"area{number}")
        clone.git("pull", "-q", "--no-edit", "--rebase" if number % 2 else "--no-rebase")
        clone.git("push", "-q")
    views = []
    for clone in clones:
        clone.git("pull", "-q", "--ff-only")
        views.append((clone.mnema("verify")["ok"], clone.mnema("decision", "list")["decisions"]))
    same = sum(view == (True, views[0][1]) for view in views)
    return f"{same} of {CLONES} verify and list the same {len(views[0][1])} decisions"


def organisation(folder: Path) -> str:
    origin = Checkout(folder / "origin")
    origin.mnema("init", "-y")
    origin.decide("vendor")
    heirs = [Checkout(folder / str(number)) for number in range(REPOSITORIES)]
    for heir in heirs:
        heir.mnema("init", "-y")
        heir.mnema("inherit", "set", str(origin.root), "--at", "main")
    origin.decide("keys")
    bound = 0
    for heir in heirs:
        heir.mnema("inherit", "update")
        bound += all(heir.mnema("why", path)["verdict"] == "refuse" for path in ("vendor", "keys"))
    return f"{bound} of {REPOSITORIES} hold both of the origin's rules after an update"


def main() -> None:
    rows = {}
    for name, play in (("Team", team), ("Organisation", organisation)):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            rows[name] = [play(Path(folder)), f"{time.perf_counter() - start:.0f} s"]
    table(["Outcome", "Whole run"], rows)
