"""The settings formats. Each module has `load`, `put` and `drop`, from text to text."""

from importlib import import_module
from typing import Any

from mnema import files
from mnema.errors import MnemaError

MODULES = {"toml": "toml", "yaml": "yaml", "yml": "yaml"}


def of(path: str) -> Any:
    return import_module(f"mnema.install.{MODULES.get(path.rpartition('.')[2], 'jsonc')}")


def load(path: str) -> dict[str, Any]:
    """Empty for a file that is absent or does not parse."""
    try:
        return dict(of(path).load((files.read(path) or b"").decode()))
    except (MnemaError, OSError, ValueError):
        return {}
