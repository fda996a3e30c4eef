"""Runs targets under atheris, one after another: `python -m fuzz`, from `tests`."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

PACKAGES = [folder.name for folder in Path(__file__).parents[2].glob("packages/*/src/mnema*")]


def fuzz(name, seconds):
    from fuzz.targets import TARGETS

    target, seeds = TARGETS[name]
    corpus = Path(name)
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / str(number)).write_bytes(seed)
    limits = f"-max_total_time={seconds}", "-timeout=10", "-max_len=8192", "-verbosity=0"

    def run(data):
        try:
            target(data)
        except Exception:
            # libFuzzer does not always get as far as saving the input.
            Path(f"{name}-raised").write_bytes(data)
            raise

    atheris.Setup([name, name, f"-artifact_prefix={name}-", "-print_final_stats=1", *limits], run)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="all by default")
    parser.add_argument("--seconds", type=int, default=30, help="for each target")
    parser.add_argument("--folder", help="for inputs and findings; a new one by default")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        # It lasts for the whole run, since many modules are imported only when they are used.
        with atheris.instrument_imports(include=PACKAGES, enable_loader_override=False):
            fuzz(*options.targets, options.seconds)
    from fuzz.targets import TARGETS, TESTS

    if unknown := set(options.targets) - TARGETS.keys():
        parser.error(f"no target {min(unknown)}; choose from {', '.join(TARGETS)}")
    folder = os.path.abspath(options.folder or tempfile.mkdtemp(prefix="mnema-fuzz-"))
    os.makedirs(folder, exist_ok=True)
    env = {"PATH": os.environ["PATH"], "HOME": folder, "PYTHONPATH": str(TESTS)}
    # libFuzzer ends the process that it runs in, so each target gets its own.
    child = sys.executable, "-m", "fuzz", "--here", f"--seconds={options.seconds}"
    failed = []
    for name in options.targets or TARGETS:
        print(f"Fuzzing {name}", flush=True)
        if subprocess.run([*child, name], cwd=folder, env=env).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"Findings for {', '.join(failed)} are in {folder}")


main()
