"""Edits to block-style YAML text that keep its comments and layout.

PyYAML says where each entry stands, and every result is parsed again to prove the edit.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import yaml

from mnema.sdk import MnemaError, settings_file
from mnema_features.hosts.formats.expected import has_value, with_value, without

load = settings_file.parse_yaml


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Set the value at `keys`, creating missing parents. An equal value changes nothing."""
    if has_value(table := load(text), keys, value):
        return text
    return _rewrite(text, keys, with_value(table, keys, value))


def drop(text: str, keys: Sequence[str]) -> str:
    """Remove the entry at `keys` if it is there, and the parents that this leaves empty."""
    wanted = without(table := load(text), keys)
    return text if wanted is table else _rewrite(text, keys, wanted)


def _rewrite(text: str, keys: Sequence[str], wanted: dict[str, Any]) -> str:
    """Write anew the deepest entry along `keys` that stands on lines of its own."""
    lines, newline = text.splitlines(keepends=True), "\r\n" if "\r\n" in text else "\n"
    if lines and not lines[-1].endswith("\n"):
        lines[-1] += newline
    node, value, indent, start, stop = yaml.compose(text), wanted, 0, len(lines), len(lines)
    for depth, key in enumerate(keys, 1):
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        indent, start = (
            (pairs[0][0].start_mark.column, _end_line(node)) if pairs else (indent, stop)
        )
        name, node = next((pair for pair in pairs if pair[0].value == key), (None, None))
        start, stop = (name.start_mark.line, _end_line(node)) if name else (start, start)
        whole = not isinstance(node, yaml.MappingNode) or node.flow_style
        if whole or depth == len(keys) or key not in value:
            break
        value = value[key]
    with suppress(MnemaError, RecursionError, ValueError):
        entry = _dump_entry(key, value[key], indent) if key in value else []
        lines[start:stop] = [line + newline for line in entry]
        if load(edited := "".join(lines)) == wanted:
            return edited
    raise MnemaError("its layout is one that mnema cannot edit safely; write it in block style")


def _end_line(node: Any) -> int:
    """The line after a node's last value, so that comments which follow it are not its own."""
    passed = set()
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        if node in passed:
            raise MnemaError("it has an alias of a value inside that value; spell that value out")
        passed.add(node)
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.line + 1 if node.end_mark.column else node.end_mark.line)


def _dump_entry(key: str, value: Any, indent: int) -> list[str]:
    bare = str(key).isidentifier() and yaml.safe_load(str(key)) == key
    lead = " " * indent + (str(key) if bare else json.dumps(key, default=str))
    if isinstance(value, dict) and value:
        entries = (_dump_entry(name, inner, indent + 2) for name, inner in value.items())
        return [f"{lead}:", *(line for entry in entries for line in entry)]
    return [f"{lead}: {json.dumps(value, default=str)}"]
