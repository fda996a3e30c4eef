"""Where the editors' programs and the built extension are."""

import os
import shutil
from pathlib import Path

EXTENSION = Path(__file__).parents[2] / "editors/vscode"
VSIX = EXTENSION / "mnema.vsix"

# Read on import, since each test's sandbox hides the variables.
REQUIRED = bool(os.environ.get("CI"))
PREFIX = os.environ.get("MNEMA_TEST_EDITORS")
FOLDERS = [os.path.abspath(f"{PREFIX}/bin")] if PREFIX else []
SEARCH_PATH = os.pathsep.join([*FOLDERS, os.environ["PATH"]])


def find(name):
    """A program in `$MNEMA_TEST_EDITORS/bin`, or else on PATH, or None."""
    return shutil.which(name, path=SEARCH_PATH)
