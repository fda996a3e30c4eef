"""Lint and build the VS Code extension, leave the network, then run the editors' tests.

Arguments go to pytest, and paths among them are from the repository's root.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:1] = [str(ROOT / "tests"), str(ROOT / "contracts")]

from editors import programs  # noqa: E402
from harness import network  # noqa: E402

OFFLINE = "--offline"
PYTEST = (sys.executable, "-m", "pytest", "-o", "testpaths=tests/editors")


def needs_the_extension(arguments):
    listing = [*PYTEST, *arguments, "--collect-only", "--verbosity=-1"]
    return "test_vscode" in subprocess.run(listing, capture_output=True, text=True).stdout


def build_the_extension():
    programs.VSIX.unlink(missing_ok=True)
    if not (npm := programs.find("npm")):
        return
    environment = os.environ | {"PATH": programs.SEARCH_PATH}
    for script in ("vsix", "check"):
        if subprocess.run([npm, "run", script], cwd=programs.EXTENSION, env=environment).returncode:
            sys.exit(f"`npm run {script}` failed in {programs.EXTENSION}")


def main(arguments):
    if arguments[:1] == [OFFLINE]:
        network.raise_loopback()
        os.execv(sys.executable, [*PYTEST, *arguments[1:]])
    if not network.can_isolate():
        sys.exit(
            "The editors are kept off the network with Linux namespaces, and "
            f"`{' '.join(network.UNSHARE)}` does not work here."
        )
    script = os.path.abspath(__file__)
    os.chdir(ROOT)
    if needs_the_extension(arguments):
        build_the_extension()
    os.execvp(network.UNSHARE[0], [*network.UNSHARE, sys.executable, script, OFFLINE, *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
