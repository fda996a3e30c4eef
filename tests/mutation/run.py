"""Mutation-tests the verifier and the gate, in a scratch copy of the source. Needs `os.fork`.

A mutant forces a condition, drops an operand of `and` or `or`, or moves a comparison's boundary.
A first run notes how each condition comes out in each test. A mutant then meets only tests whose
course it could change, quickest first, so a survivor may yet fall to a test that was not tried.
"""

import argparse
import ast
import contextlib
import copy
import importlib
import json
import os
import random
import shutil
import signal
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
PARTS = {
    "verifier": (
        "record/tail record/roster record/naming record/kinds record/folder record/keys "
        "record/verify",
        "verify_edges verify roster kinds relink index",
    ),
    "gate": (
        "project/guard project/rules project/grants project/commands project/sweeping "
        "model/paths features/gate",
        "gate_edges gate command_gate approve richer_rules links",
    ),
}
EDGES = "_edges.py::"
# Each boundary's neighbour, and the outcome that moving it can change.
BOUNDARIES = {
    ast.Lt: (ast.LtE, False),
    ast.Gt: (ast.GtE, False),
    ast.LtE: (ast.Lt, True),
    ast.GtE: (ast.Gt, True),
}
# The variable names the test in its subprocesses too.
PROBE = """
import os
seen = set()
def hit(site, value):
    line = f"{site}\\t{bool(value)}\\t{os.environ.get('PYTEST_CURRENT_TEST', '')}\\n"
    if line not in seen:
        seen.add(line)
        with open(__file__ + ".hits", "a", encoding="utf-8") as file:
            file.write(line)
    return value
"""


class Mutant(NamedTuple):
    """`site` is the node's place in a walk of the module; `when` the outcome that it changes."""

    module: str
    site: int
    when: bool
    new: ast.expr
    name: str


def changes(node):
    """Each expression directly in a node, with a replacement and the outcome that it changes."""
    tests = [node.test] if isinstance(node, ast.If | ast.IfExp) else getattr(node, "ifs", [])
    for test in tests:
        yield from ((test, ast.Constant(forced), not forced) for forced in (True, False))
    if isinstance(node, ast.BoolOp):
        neutral = isinstance(node.op, ast.And)
        for value in node.values:
            if not isinstance(value, ast.Constant):
                yield value, ast.Constant(neutral), not neutral
    for at, operator in enumerate(node.ops if isinstance(node, ast.Compare) else ()):
        if type(operator) in BOUNDARIES:
            moved, (other, when) = copy.deepcopy(node), BOUNDARIES[type(operator)]
            moved.ops[at] = other()
            yield node, moved, when


def mutants(module, source):
    nodes = list(ast.walk(ast.parse(source)))
    for node in nodes:
        for old, new, when in changes(node):
            name = f"{module}.py:{old.lineno}: {ast.unparse(old)} -> {ast.unparse(new)}"
            yield Mutant(module, nodes.index(old), when, new, name)


def rewritten(source, replacements):
    """The source with the node at each site passed through that site's function."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    chosen = {nodes[site]: replace for site, replace in replacements.items()}

    class Rewriter(ast.NodeTransformer):
        def visit(self, node):
            self.generic_visit(node)
            return chosen[node](node) if node in chosen else node

    return ast.unparse(Rewriter().visit(tree))


def probe(mutant):
    hit = ast.parse("__import__('probe').hit", mode="eval").body
    return lambda node: ast.Call(hit, [ast.Constant(f"{mutant.module}:{mutant.site}"), node], [])


class TempFts:
    def __init__(self, root):
        self.root, self.source = root, root / "src"
        shutil.copytree(ROOT / "packages/mnema-core/src", self.source)
        shutil.copytree(ROOT / "tests", root / "tests")
        shutil.copy(ROOT / "pyproject.toml", root)
        (self.source / "probe.py").write_text(PROBE)
        with (root / "tests/conftest.py").open("a") as conftest:
            conftest.write('\nKEPT += ("PYTHONPATH",)\n')

    def read(self, module):
        return (self.source / f"mnema/{module}.py").read_text("utf-8")

    def write(self, module, text):
        path = self.source / f"mnema/{module}.py"
        path.write_text(text, "utf-8")
        for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
            compiled.unlink()

    def passes(self, arguments, seconds):
        """Whether pytest passes in time. Forking saves each mutant the cost of importing it."""
        if not (child := os.fork()):
            code = pytest.ExitCode.INTERNAL_ERROR
            try:
                os.setsid()
                signal.alarm(seconds)
                os.chdir(self.root)
                os.environ.update(PYTHONPATH=str(self.source), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
                sys.path.insert(0, str(self.source))
                sys.dont_write_bytecode = False
                os.dup2(os.open("log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
                options = ["-q", "--tb=line", f"--basetemp={self.root / 'tmp'}"]
                code = pytest.main([*options, *arguments], [self])
                sys.stdout.flush()
            finally:
                os._exit(code)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if code == -signal.SIGALRM:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)
        return code == 0

    def pytest_runtest_logreport(self, report):
        with (self.root / "times").open("a") as file:
            print(json.dumps([report.nodeid, report.duration]), file=file)

    def survey(self, sources, chosen, files):
        """The seconds that each test takes, and the tests that meet each outcome."""
        for module, source in sources.items():
            probes = {each.site: probe(each) for each in chosen if each.module == module}
            self.write(module, rewritten(source, probes))
        if not self.passes(files, 900):
            sys.exit(f"the tests fail with no mutant:\n{(self.root / 'log').read_text()}")
        for module, source in sources.items():
            self.write(module, source)
        seconds, meeting = defaultdict(float), defaultdict(set)
        for line in (self.root / "times").read_text().splitlines():
            test, duration = json.loads(line)
            seconds[test] += duration
        for line in (self.source / "probe.py.hits").read_text("utf-8").splitlines():
            site, outcome, test = line.split("\t")
            test = test.rpartition(" (")[0]
            # What runs at import, or is cached from there, counts for every test.
            meeting[site, outcome == "True"] |= {test} if test in seconds else seconds.keys()
        return seconds, meeting


def quickest(tests, seconds, allowed):
    """Every test of an edge, then the others that fit the time, and always one of those."""
    ordered = sorted(tests, key=lambda test: (seconds[test], test))
    yield from (test for test in ordered if EDGES in test)
    for test in (test for test in ordered if EDGES not in test):
        yield test
        if (allowed := allowed - seconds[test]) <= 0:
            return


def examine(part, scratch, options):
    modules, subjects = PARTS[part]
    sources = {module: scratch.read(module) for module in modules.split()}
    possible = [each for module, source in sources.items() for each in mutants(module, source)]
    chosen = random.Random(options.seed).sample(possible, len(possible))[: options.sample]
    if options.only:
        names = options.only.read_text("utf-8").splitlines()
        chosen = [each for each in possible if each.name in names]
    files = [f"tests/test_{each}.py" for each in subjects.split()]
    seconds, meeting = scratch.take_snapshot(sources, chosen, files)
    killed = 0
    for mutant in sorted(chosen, key=lambda each: each.name):
        source = sources[mutant.module]
        site = f"{mutant.module}:{mutant.site}"
        # An operand that always comes out one way may still be used for its value.
        met = meeting[site, mutant.when] or meeting[site, not mutant.when]
        tests = list(quickest(met, seconds, options.seconds))
        scratch.write(mutant.module, rewritten(source, {mutant.site: lambda _, m=mutant: m.new}))
        if tests and not scratch.passes(["-x", *tests], int(40 + 4 * options.seconds)):
            killed += 1
        else:
            print(mutant.name, flush=True)
        scratch.write(mutant.module, source)
    print(f"{part}: {len(possible)} possible, {len(chosen)} run, {killed} killed", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, help="only the verifier, or only the gate")
    parser.add_argument("--sample", type=int, help="mutants to run in each part; all by default")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=3, help="of other tests for each mutant")
    parser.add_argument("--only", type=Path, help="an earlier output, whose survivors to run")
    options = parser.parse_args()
    for heavy in ("hypothesis.strategies", "click", "cattrs", "nacl.bindings", "rich.console"):
        importlib.import_module(heavy)
    for part in [options.part] if options.part else PARTS:
        with tempfile.TemporaryDirectory() as folder:
            examine(part, TempFts(Path(folder).resolve()), options)


if __name__ == "__main__":
    main()
