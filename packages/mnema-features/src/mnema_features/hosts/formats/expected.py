"""What a parsed file should hold after an edit, so that the edit can be proved."""

from collections.abc import Sequence
from typing import Any

from mnema.sdk import MnemaError

Table = dict[str, Any]


def with_value(table: Table, keys: Sequence[str], value: Any) -> Table:
    """A copy with the value at `keys`. Nothing shared, as by a YAML alias, is changed."""
    key, *deeper = keys
    if not deeper:
        return {**table, key: value}
    if not isinstance(inner := table.get(key), dict | None):
        raise MnemaError(f"{key} is a single value or a list, where named entries should be")
    return {**table, key: with_value(inner or {}, deeper, value)}


def without(table: Table, keys: Sequence[str]) -> Table:
    """A copy without the entry, or the parents that it leaves empty. The same table if absent."""
    key, *deeper = keys
    if key not in table or (deeper and not isinstance(table[key], dict)):
        return table
    inner = without(table[key], deeper) if deeper else {}
    if inner is table[key]:
        return table
    return {**table, key: inner} if inner else {name: table[name] for name in table if name != key}


def has_value(table: Any, keys: Sequence[str], value: Any) -> bool:
    """Whether the table already has this value at `keys`."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return bool(table == value)
