"""Edits to TOML text that keep its comments and layout."""

import json
import re
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate
from operator import getitem
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from mnema.errors import MnemaError
from mnema_features.hosts.formats.expected import Table, having, holds, lacking

BOM = "\ufeff"


def load(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix(BOM))
    except (ValueError, RecursionError) as error:
        raise MnemaError(f"it is not TOML: {error}") from None


def put(text: str, keys: Sequence[str], value: Any) -> str:
    def edit(node: Any) -> None:
        for depth, key in enumerate(keys[:-1], 2):
            if key not in node:
                holds_values = depth == len(keys) and not isinstance(value, dict)
                inline = isinstance(node, tomlkit.items.InlineTable)
                node[key] = tomlkit.inline_table() if inline else tomlkit.table(not holds_values)
            node = node[key]
        node[keys[-1]] = value

    held = load(text)
    return text if holds(held, keys, value) else _edited(text, edit, having(held, keys, value))


def drop(text: str, keys: Sequence[str]) -> str:
    def edit(document: Any) -> None:
        nodes = accumulate(keys[:-1], getitem, initial=document)
        for parent, key in reversed(list(zip(nodes, keys, strict=True))):
            del parent[key]
            if parent:
                break

    wanted = lacking(held := load(text), keys)
    return text if wanted is held else _edited(text, edit, wanted)


def _edited(text: str, edit: Callable[[Any], None], wanted: Table) -> str:
    """The new text with the old one's BOM and line ends, parsed again to prove the edit."""
    with suppress(TOMLKitError, MnemaError, ValueError, LookupError, RecursionError):
        edit(document := tomlkit.parse(text.removeprefix(BOM)))
        new = tomlkit.dumps(document)
        if "\r\n" in text and "\n" not in text.replace("\r\n", ""):
            new = re.sub("(?<!\r)\n", "\r\n", new)
        if _spell(load(new)) == _spell(wanted):
            return BOM * text.startswith(BOM) + new
    raise MnemaError(
        "its layout is one that mnema cannot edit safely; give each table a [header] of its own"
    )


def _spell(table: Table) -> str:
    """Compared as text, NaN equals itself."""
    return json.dumps(table, sort_keys=True, default=str)
