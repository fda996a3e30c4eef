"""Runs cosmic-ray on the verifier and the judge, and prints the mutants that survive.

cosmic-ray edits files in place, so it is given a scratch copy of the core.
"""

import argparse
import json
import os
import resource
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The tests for each folder of the core, quickest first.
TESTS = {
    "record": ["tests/core/record", "tests/features/integrity", "tests/core/index"],
    "policy": ["tests/core/policy", "tests/core/plugins", "tests/features/rules"],
}
# Most `|` are in annotations, and these other operators are hardly used.
EXCLUDED = [r".*_BitOr_.*", r".*_(Pow|Mod|[LR]Shift|Bit\w+|FloorDiv|Is|IsNot)$"]
MEMORY_LIMIT = 2 * 1024**3
CONFIG = """\
[cosmic-ray]
module-path = {module}
test-command = {command}
timeout = {timeout}
distributor.name = "local"
filters.operators-filter.exclude-operators = {excluded}
"""


def mutate(module, tests, scratch):
    """Test each mutant of a module or folder of the core."""
    shutil.copytree(ROOT / "packages/mnema-core/src/mnema", scratch / "src/mnema")
    command = [sys.executable, "-m", "pytest", "-qx", *(str(ROOT / path) for path in tests)]
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    env = os.environ | {"PYTHONPATH": str(scratch / "src"), "PATH": path}
    # Cached bytecode could stand in for a mutant of the same size.
    env["PYTHONDONTWRITEBYTECODE"] = "1"
    # The tests must pass as they are, and their time tells when a mutant is looping.
    started = time.monotonic()
    subprocess.run(command, cwd=scratch, env=env, check=True)
    config = CONFIG.format(
        module=json.dumps(f"src/mnema/{module}"),
        command=json.dumps(shlex.join(command)),
        timeout=3 * (time.monotonic() - started) + 5,
        excluded=json.dumps(EXCLUDED),
    )
    (scratch / "config.toml").write_text(config, encoding="utf-8")
    for step in (
        "cosmic-ray init config.toml session.sqlite",
        "cr-filter-operators session.sqlite config.toml",
        "cosmic-ray exec config.toml session.sqlite",
        "cr-report --surviving-only --show-diff session.sqlite",
    ):
        subprocess.run(step.split(), cwd=scratch, env=env, check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", default=TESTS, help="such as record/order.py")
    parser.add_argument("--tests", nargs="+", help="test files, in place of the folder's own")
    options = parser.parse_args()
    # A mutant that loops while appending can fill the machine's memory before its timeout.
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    for module in options.modules:
        tests = options.tests or TESTS.get(Path(module).parts[0])
        if not tests:
            parser.error(f"name the tests for {module} with --tests")
        with tempfile.TemporaryDirectory() as scratch:
            mutate(module, tests, Path(scratch))


if __name__ == "__main__":
    main()
