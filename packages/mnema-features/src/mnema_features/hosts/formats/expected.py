"""What a parsed file should hold after an edit, so that the edit can be proved."""

from collections.abc import Sequence
from typing import Any

from mnema.errors import MnemaError

Table = dict[str, Any]


def having(table: Table, keys: Sequence[str], value: Any) -> Table:
    """A copy with the value at `keys`. Nothing shared, as by a YAML alias, is changed."""
    key, *deeper = keys
    if not deeper:
        return {**table, key: value}
    if not isinstance(inner := table.get(key), dict | None):
        raise MnemaError(f"{key} is a single value or a list, where named entries should be")
    return {**table, key: having(inner or {}, deeper, value)}


def lacking(table: Table, keys: Sequence[str]) -> Table:
    """A copy without the entry, or the parents that it leaves empty. The same table if absent."""
    key, *deeper = keys
    if key not in table or (deeper and not isinstance(table[key], dict)):
        return table
    inner = lacking(table[key], deeper) if deeper else {}
    if inner is table[key]:
        return table
    return {**table, key: inner} if inner else {k: v for k, v in table.items() if k != key}


def holds(table: Any, keys: Sequence[str], value: Any) -> bool:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return bool(table == value)
