"""Edits to block-style YAML text that keep its comments and layout.

PyYAML says where each entry stands, and every result is parsed again to prove the edit.
"""

import json
from collections.abc import Sequence
from typing import Any

import yaml

from mnema.errors import MnemaError
from mnema_features.hosts.formats.expected import having, holds, lacking


def load(text: str) -> dict[str, Any]:
    try:
        found = yaml.safe_load(text)
    except Exception as error:  # A value that belies its tag raises whatever its parser does.
        raise MnemaError(f"it is not YAML: {' '.join(str(error).split())}") from None
    if not isinstance(found, dict | None):
        raise MnemaError("its top level is not a mapping")
    return found or {}


def put(text: str, keys: Sequence[str], value: Any) -> str:
    held = load(text)
    return text if holds(held, keys, value) else _rewrite(text, keys, having(held, keys, value))


def drop(text: str, keys: Sequence[str]) -> str:
    wanted = lacking(held := load(text), keys)
    return text if wanted is held else _rewrite(text, keys, wanted)


def _rewrite(text: str, keys: Sequence[str], wanted: dict[str, Any]) -> str:
    """Write anew the deepest entry along `keys` that stands on lines of its own."""
    lines, end = text.splitlines(keepends=True), "\r\n" if "\r\n" in text else "\n"
    if lines and not lines[-1].endswith("\n"):
        lines[-1] += end
    node, value, indent, start, stop = yaml.compose(text), wanted, 0, len(lines), len(lines)
    for depth, key in enumerate(keys, 1):
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        indent, start = (pairs[0][0].start_mark.column, _end(node)) if pairs else (indent, stop)
        name, node = next((pair for pair in pairs if pair[0].value == key), (None, None))
        start, stop = (name.start_mark.line, _end(node)) if name else (start, start)
        whole = not isinstance(node, yaml.MappingNode) or node.flow_style
        if whole or depth == len(keys) or key not in value:
            break
        value = value[key]
    lines[start:stop] = (
        [line + end for line in _spell(key, value[key], indent)] if key in value else []
    )
    try:
        proved = load("".join(lines)) == wanted
    except (MnemaError, RecursionError):
        proved = False
    if not proved:
        raise MnemaError("its layout is one that mnema cannot edit safely; write it in block style")
    return "".join(lines)


def _end(node: Any) -> int:
    """The line after a node's last value, so that comments which follow it are not its own."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.line + bool(node.end_mark.column))


def _spell(key: str, value: Any, indent: int) -> list[str]:
    bare = str(key).isidentifier() and yaml.safe_load(str(key)) == key
    lead = " " * indent + (str(key) if bare else json.dumps(key, default=str))
    if isinstance(value, dict) and value:
        return [f"{lead}:", *(line for pair in value.items() for line in _spell(*pair, indent + 2))]
    return [f"{lead}: {json.dumps(value, default=str)}"]
