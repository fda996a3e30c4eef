"""Tries cosmic-ray's mutants of the verifier and the judge, and prints those that survive.

The tests are run once to learn which lines each one reaches. A mutant then meets only the tests
that reach its line, until one fails. The order is random, so a run cut short is a fair sample.
"""

import argparse
import ast
import compileall
import difflib
import json
import math
import os
import random
import re
import shutil
import sys
import sysconfig
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from py_compile import PycInvalidationMode
from typing import NamedTuple

import suite
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

ROOT = Path(__file__).resolve().parents[2]
CORE = ROOT / "packages/mnema-core/src/mnema"
TESTS = [
    "tests/core/record",
    "tests/core/policy",
    "tests/core/index/test_index.py",
    "tests/core/plugins",
    "tests/core/project/test_private_tree.py",
    "tests/faults/test_bytes.py",
    "tests/features/content",
    "tests/features/integrity",
    "tests/features/keys/test_keys.py",
    "tests/features/links/test_options.py",
    "tests/features/rules",
]
# Most `|` are in annotations, and these other operators are hardly used.
EXCLUDED = re.compile(r"_BitOr_|_(Pow|Mod|[LR]Shift|Bit\w+|FloorDiv|Is|IsNot)$")
OUTCOMES = ("killed", "survived", "undecided", "unreached")


class Mutant(NamedTuple):
    module: str
    line: int
    operator: str
    occurrence: int


def mutants_of(module):
    """Every mutant of one module of the core."""
    nodes = list(ast_nodes(get_ast((CORE / module).read_text(encoding="utf-8"))))
    for name in sorted(operator_names()):
        kind = get_operator(name)
        if not EXCLUDED.search(name) and not kind.arguments():
            operator = kind()
            starts = (start for node in nodes for start, _ in operator.mutation_positions(node))
            for occurrence, (line, _) in enumerate(starts):
                yield Mutant(module, line, name, occurrence)


def lines_to_reach(source, line):
    """The lines that a test must run one of, to meet a change at this line."""
    around = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.stmt) and node.lineno <= line <= node.end_lineno
    ]
    if any(isinstance(node, ast.FunctionDef) and node.body[0].lineno <= line for node in around):
        return range(around[-1].lineno, line + 1)
    # What runs on import, such as a constant, may matter anywhere in the module.
    return range(1, source.count("\n") + 1)


class Bench:
    """A scratch copy of the core, which the tests import, and in which mutants are tried."""

    def __init__(self, folder, tests):
        self.folder = folder
        self.source = folder / "src/mnema"
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(CORE, self.source, ignore=ignore, dirs_exist_ok=True)
        # Bytecode that is checked by its time could stand in for a mutant of the same size.
        by_hash = PycInvalidationMode.CHECKED_HASH
        compileall.compile_dir(self.source, quiet=1, force=True, invalidation_mode=by_hash)
        os.chdir(ROOT)
        sys.path.insert(0, str(self.source.parent))
        os.environ["PYTHONPATH"] = str(self.source.parent)
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        self.seconds, self.reach = suite.survey(tests, self.source, folder)
        self.kills = defaultdict(set)

    def tests_for(self, mutant, source):
        """The tests that reach a mutant, in order of their promise for each second that they take.

        A test has promise if it reaches nearby lines that few others do, or has killed nearby.
        """

        def nearness(line):
            return 1 / (3 + abs(int(line) - mutant.line))

        reach, promise = self.reach.get(mutant.module, {}), Counter()
        for line, reaching in reach.items():
            promise.update({test: nearness(line) / len(reaching) for test in reaching})
        for line, test in self.kills[mutant.module]:
            promise[test] += nearness(line)
        lines = lines_to_reach(source, mutant.line)
        tests = {test for line in lines for test in reach.get(str(line), ())}
        return sorted(tests, key=lambda test: (self.seconds[test] / promise[test], test))

    def outcome(self, tests, patience):
        """What the tests make of the code as it stands, and the test that failed."""
        spent, chosen = 0, []
        for test in tests:
            if spent < patience:
                chosen.append(test)
                spent += self.seconds[test]
        # Most mutants fall to the first tests, which saves collecting the others' files.
        for batch in filter(None, (chosen[:3], chosen[3:])):
            seconds = sum(self.seconds[test] for test in batch)
            if killer := suite.first_failure(batch, seconds, self.folder):
                return "killed", killer
        return "unreached" if not tests else "survived" if chosen == tests else "undecided", None

    def attempt(self, mutant, patience):
        """Try one mutant, and return a row of the results."""
        file = self.source / mutant.module
        source = file.read_text(encoding="utf-8")
        mutated = mutate_code(source, get_operator(mutant.operator)(), mutant.occurrence)
        file.write_text(mutated, encoding="utf-8")
        try:
            outcome, killer = self.outcome(self.tests_for(mutant, source), patience)
        finally:
            file.write_text(source, encoding="utf-8")
        diff = difflib.unified_diff(source.splitlines(), mutated.splitlines(), n=0)
        return {"mutant": mutant, "outcome": outcome, "killer": killer, "diff": list(diff)[3:]}


def results(bench, mutants, minutes, patience):
    """A row for each mutant that there is time for. Those from an earlier run are reused."""
    deadline = time.monotonic() + 60 * minutes
    with (bench.folder / "results.jsonl").open("a+", buffering=1, encoding="utf-8") as kept:
        kept.seek(0)
        earlier = {Mutant(*row["mutant"]): row for row in map(json.loads, kept)}
        for mutant in mutants:
            if not (row := earlier.get(mutant)):
                if time.monotonic() > deadline:
                    return
                row = bench.attempt(mutant, patience)
                print(json.dumps(row), file=kept)
            if row["killer"]:
                bench.kills[mutant.module].add((mutant.line, row["killer"]))
            yield mutant, row


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("modules", nargs="*", default=["record", "policy"], help="such as record/order.py")
    add("--tests", nargs="+", default=TESTS, help="test files, in place of the usual ones")
    add("--sample", type=int, help="try only this many mutants")
    add("--seed", type=int, default=0, help="for the order of the mutants")
    add("--minutes", type=float, default=math.inf, help="try no new mutant after this long")
    add(
        "--patience",
        type=float,
        default=math.inf,
        help="seconds of tests for one mutant, after which it is left undecided",
    )
    add("--folder", help="for the results; name it again to go on, if code and tests are unchanged")
    options = parser.parse_args()
    if missing := [name for name in options.modules if not (CORE / name).exists()]:
        parser.error(f"{missing[0]} is not in {CORE}")
    return options


def main():
    options = parse_options()
    paths = [CORE / name for name in options.modules]
    files = sorted({file for path in paths for file in (path, *path.rglob("*.py"))})
    modules = [file.relative_to(CORE).as_posix() for file in files if file.is_file()]
    mutants = [mutant for module in modules for mutant in mutants_of(module)]
    random.Random(options.seed).shuffle(mutants)
    folder = Path(options.folder or tempfile.mkdtemp(prefix="mnema-mutants-")).resolve()
    bench = Bench(folder, options.tests)
    counts = Counter()
    for mutant, row in results(bench, mutants[: options.sample], options.minutes, options.patience):
        counts[row["outcome"]] += 1
        if row["outcome"] != "killed":
            heading = f"{row['outcome']}: {mutant.module}:{mutant.line}"
            print(heading, *row["diff"], sep="\n", flush=True)
    summary = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES)
    print(f"Tried {counts.total()} of {len(mutants)} mutants: {summary}. Results are in {folder}")


if __name__ == "__main__":
    main()
