"""Edits to TOML text that keep its comments and layout."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate
from operator import getitem
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from mnema.sdk import MnemaError, settings_file
from mnema_features.hosts.formats.expected import Table, has_value, with_value, without

BOM = "\ufeff"

load = settings_file.parse_toml


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Set the value at `keys`, creating missing tables. An equal value changes nothing."""

    def edit(node: Any) -> None:
        for depth, key in enumerate(keys[:-1], 2):
            if key not in node:
                holds_values = depth == len(keys) and not isinstance(value, dict)
                inline = isinstance(node, tomlkit.items.InlineTable)
                node[key] = tomlkit.inline_table() if inline else tomlkit.table(not holds_values)
            node = node[key]
        node[keys[-1]] = value

    if has_value(table := load(text), keys, value):
        return text
    return _edited(text, edit, with_value(table, keys, value))


def drop(text: str, keys: Sequence[str]) -> str:
    """Remove the entry at `keys` if it is there, and the tables that this leaves empty."""

    def edit(document: Any) -> None:
        nodes = accumulate(keys[:-1], getitem, initial=document)
        for parent, key in reversed(list(zip(nodes, keys, strict=True))):
            del parent[key]
            if parent:
                break

    wanted = without(table := load(text), keys)
    return text if wanted is table else _edited(text, edit, wanted)


def _edited(text: str, edit: Callable[[Any], None], wanted: Table) -> str:
    """The new text with the old one's BOM and line ends, parsed again to prove the edit."""
    with suppress(TOMLKitError, MnemaError, ValueError, LookupError, RecursionError):
        edit(document := tomlkit.parse(text.removeprefix(BOM)))
        new = tomlkit.dumps(document)
        if "\r\n" in text and "\n" not in text.replace("\r\n", ""):
            new = re.sub("(?<!\r)\n", "\r\n", new)
        if _comparable(load(new)) == _comparable(wanted):
            return BOM + new if text.startswith(BOM) else new
    raise MnemaError(
        "its layout is one that mnema cannot edit safely; give each table a [header] of its own"
    )


def _comparable(table: Table) -> str:
    """A table as text to compare, in which NaN equals itself."""
    return json.dumps(table, sort_keys=True, default=str)
