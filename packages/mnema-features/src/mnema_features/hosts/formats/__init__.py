"""The settings formats. Each module has `load`, `put` and `drop`, from text to text."""

from importlib import import_module
from typing import Any

MODULES = {"toml": "toml", "yaml": "yaml", "yml": "yaml"}


def of(path: str) -> Any:
    return import_module(f"{__name__}.{MODULES.get(path.rpartition('.')[2], 'jsonc')}")
