"""What version 0.1.0 released, as tests that every later version passes. See README.md."""

import json
from pathlib import Path

COMMIT = "abc5778dc3d397fdbf016b2f83e028e839b2882d"
VERSION = "0.1.0"
HERE = Path(__file__).parent
PINS = HERE / "pins"
ARCHIVE = HERE / "fixture" / "files.tar.gz"
MANIFEST = HERE / "fixture" / "manifest.json"


def pinned(name):
    """What `pin.py` wrote of the released install."""
    return json.loads((PINS / f"{name}.json").read_text(encoding="utf-8"))
