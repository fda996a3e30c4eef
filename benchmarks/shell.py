"""The hooks around a shell command, in a repository of 50,000 files."""

import tempfile
from pathlib import Path

from bench import Bench, table

FILES = 50_000
COMMAND = "python build.py"
GUARDS = {"One folder": None, "`**/*.lock` too": "**/*.lock", "Every file": "src"}


def main(runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), 4500)
        for number in range(FILES):
            path = bench.root / f"src/part{number // 100}/file{number}.py"
            path.parent.mkdir(exist_ok=True)
            path.touch()
        bench.commit("src")
        rows = {}
        for name, address in GUARDS.items():
            if address:
                bench.run("mnema", "link", "ADR-1", address, "--rel", "refuses-a-write")
            before = bench.ratio(lambda: bench.command("PreToolUse", COMMAND), runs)
            both = bench.ratio(
                lambda: [bench.command(e, COMMAND) for e in ("PreToolUse", "PostToolUse")], runs
            )
            rows[f"Guarded: {name.lower()}"] = [
                f"{r:.1f}x, {s * 1000:.0f} ms" for r, s in (before, both)
            ]
    table(["Before a command", "Before and after"], rows)
