"""Many paths and many globs: removing 3,000 packages, and `doctor` with 400 glob addresses."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

from bench import Bench, seconds, table
from records import GUARDED

PACKAGES, FILES, GLOBS = 3000, 5000, 400
GUARDS = "**/*.lock", "**/migrations", "**/*_pb2.py"
COMMANDS = {f"rm -rf node_modules/* {GUARDED}": "ADR-1", "rm -rf node_modules/*": ""}
# None matches a file, so each is tried against the whole repository.
SHAPES = "**/*.g{}", "src/**/gen{}_*.py", "src/*/v{}", "**/*-{}-*"


def main(runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        plain, globbed = (_repository(Path(folder, name)) for name in ("plain", "globbed"))
        _guard(globbed, [SHAPES[n % len(SHAPES)].format(n) for n in range(GLOBS)])
        rows = {f"`doctor` with {GLOBS} globs, against none": [_doctor(globbed, plain, runs)]}
        _guard(plain, GUARDS)
        for number in range(PACKAGES):
            (lib := plain.root / f"node_modules/p{number}/lib").mkdir(parents=True)
            (lib / "index.js").touch()
        for command, expect in COMMANDS.items():
            ratio, took = plain.ratio(partial(plain.command, "PreToolUse", command, expect), runs)
            name = f"`{command}` {'is refused' if expect else 'goes ahead'}, against a bare start"
            rows[name] = [f"{ratio:.1f}x, {took * 1000:.0f} ms"]
    table(["Ratio and time"], rows)


def _repository(folder: Path) -> Bench:
    bench = Bench(folder, 100)
    (bench.root / ".gitignore").write_text("node_modules\n")
    for number in range(FILES):
        path = bench.root / f"src/part{number // 100}/file{number}.py"
        path.parent.mkdir(exist_ok=True)
        path.touch()
    bench.run("mnema", "init", "-y")
    bench.commit(".")
    return bench


def _guard(bench: Bench, globs: list[str] | tuple[str, ...]) -> None:
    options = (f"--refuses={glob}" for glob in globs)
    bench.run("mnema", "decision", "record", "Generated", "By tools.", "--accept", "Yes", *options)
    bench.commit(".")


def _doctor(globbed: Bench, plain: Bench, runs: int) -> str:
    jobs = [partial(bench.run, "mnema", "doctor") for bench in (globbed, plain)]
    if "*" not in jobs[0]():
        raise SystemExit("doctor should have named a glob that matches nothing")
    jobs[1]()
    pairs = [[*map(seconds, jobs)] for _ in range(runs)]
    ratio, took = statistics.median(a / b for a, b in pairs), statistics.median(a for a, _ in pairs)
    return f"{ratio:.2f}x, {took * 1000:.0f} ms"
