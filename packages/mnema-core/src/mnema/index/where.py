"""Builds the WHERE clause of a query from filters."""

from collections.abc import Collection
from typing import Self

Values = str | Collection[str] | None


class Where:
    """Conditions that must all hold. A column is given one value, several, or None for any."""

    def __init__(self, **columns: Values) -> None:
        self._conditions: list[str] = []
        self.args: list[object] = []
        self._match(columns, "")

    def then(self, **columns: Values) -> Self:
        """Add columns that tell less. A `+` keeps SQLite from choosing their index instead."""
        return self._match(columns, "+" if self._conditions else "")

    def add(self, condition: str, *args: object) -> Self:
        self._conditions.append(condition)
        self.args += args
        return self

    @property
    def sql(self) -> str:
        return " AND ".join(self._conditions) or "1"

    def _match(self, columns: dict[str, Values], hint: str) -> Self:
        for column, wanted in columns.items():
            if wanted is not None:
                values = [wanted] if isinstance(wanted, str) else wanted
                self.add(f"{hint}{column} IN ({', '.join(['?'] * len(values))})", *values)
        return self
