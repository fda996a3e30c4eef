"""A write hook with 50 rules about content on a 2,000-line file, against one with none."""

import itertools
import statistics
import tempfile
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from bench import Bench, seconds, table

RULES, LINES = 50, 2000
PATH, OLD = "lib/long.py", "    return total_1000"
SHAPES = r"\bbanned{}\(", r"^\s*import legacy{}\b", r"(?i)fixme-{}\s*:", r"old{}\.\w+\[[^\]]*\]"
REGEXES = [SHAPES[n % len(SHAPES)].format(n) for n in range(RULES)]
EXAMPLES = "banned{}(", "import legacy{}", "FIXME-{}:", "old{}.a[1]"
NUMBERS = itertools.count()
TOOLS = {"Edit": "a replacement", "Write": "the whole file"}
# Each case: how many of the rules are patterns of code, and the old violation that the file holds.
CASES = {
    "50 regular expressions": (0, ""),
    "The same, with an old violation in the file": (0, "banned48(1)"),
    "10 of the 50 are patterns of code": (10, ""),
    "The same, and a comment has one's words, so the file is parsed": (10, "# banned0"),
    "The same, but it is an old violation, so the old text is parsed too": (10, "banned0(1)"),
}


def main(runs: int) -> None:
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        plain = project(Path(folder, "plain"), None)
        ruled = {count: project(Path(folder, str(count)), count) for count in (0, 10)}
        for name, (count, violation) in CASES.items():
            for bench in (plain, ruled[count]):
                (bench.root / PATH).write_text(long_file(violation))
            _hook(ruled[count], "Edit", violation, added="banned48(2)", expect="adds")
            timed = [partial(_ratio, ruled[count], plain, t, violation, runs) for t in TOOLS]
            with plain.server(), ruled[count].server():
                rows[name] = [cell() for cell in timed]
            rows[name] += [cell() for cell in timed]
    ways = "With a server", "With none"
    table([f"{way}: {edit}" for way in ways for edit in TOOLS.values()], rows)


def project(folder: Path, as_code: int | None) -> Bench:
    """A project with a decision for each rule. With None, the decisions have no rules."""
    bench = Bench(folder, 100)
    (bench.root / "lib").mkdir()
    bench.run("mnema", "init", "-y")
    for number in range(RULES):
        title = f"Rule {number}"
        said = bench.run("mnema", "decision", "record", title, "A reason.", "--accept", "Yes")
        if as_code is not None:
            rule = [REGEXES[number], "--example", EXAMPLES[number % len(EXAMPLES)].format(number)]
            if number < as_code:
                rule = [f"banned{number}($$$)", "--syntax=python", f"--example=banned{number}(1)"]
            bench.run("mnema", "link", said.split()[1], *rule, "--rel=refuses-content", "--in=lib")
    bench.commit(".")
    return bench


def _hook(bench: Bench, tool: str, violation: str, added: str = "", expect: str = "") -> None:
    # A server keeps what it found in a text, so none is written twice.
    new = f"{OLD} + {added or next(NUMBERS)}"
    given = {"file_path": str(bench.root / PATH), "old_string": OLD, "new_string": new}
    if tool == "Write":
        given = {"file_path": given["file_path"], "content": long_file(violation).replace(OLD, new)}
    bench.hook("PreToolUse", expect, tool_name=tool, tool_input=given, session_id="one")


@cache
def long_file(violation: str) -> str:
    functions = (
        f"def function_{n}(items, rate):\n"
        f"    total_{n} = sum(item.price * rate for item in items)\n"
        f"    return total_{n}\n\n"
        for n in range(1000, 1000 + LINES // 4)
    )
    return "".join(functions) + violation


def _ratio(ruled: Bench, plain: Bench, tool: str, violation: str, runs: int) -> str:
    # A session is sent the rules over a path once, which is not what is measured.
    for _ in range(5):
        with suppress(SystemExit):
            _hook(ruled, tool, violation)
    jobs = [partial(_hook, bench, tool, violation) for bench in (ruled, plain)]
    pairs = [[*map(seconds, jobs)] for _ in range(runs)]
    ratio, took = statistics.median(a / b for a, b in pairs), statistics.median(a for a, _ in pairs)
    return f"{ratio:.2f}x, {took * 1000:.0f} ms"
