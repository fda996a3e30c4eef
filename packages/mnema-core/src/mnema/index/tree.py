"""The questions that features ask of one tree."""

import json
import time
from typing import TYPE_CHECKING, Any

from mnema.index.database import Database
from mnema.index.schema import ITEM, LINK
from mnema.model.items import Item, Link

if TYPE_CHECKING:
    from mnema.index.events import Events


class Tree(Database):
    """Quarantined text is withheld from every item, unless `raw`."""

    def __init__(self, scope: str, path: str, origin: str | None = None, raw: bool = False) -> None:
        super().__init__(path)
        self.scope, self.origin, self.raw = scope, origin, raw
        # Set once the tree is rewound.
        self.now: str | None = None

    def items(
        self, where: str, *args: Any, order: str = "at, id", limit: int = -1, raw: bool = False
    ) -> list[Item]:
        sql = f"SELECT {ITEM} FROM items WHERE {where} ORDER BY {order} LIMIT {limit}"
        return [self.read(row, raw) for row in self.rows(sql, args)]

    def item(self, id: str) -> Item | None:
        return next(iter(self.items("id = ?", id, order="kind")), None)

    def links(
        self, where: str, *args: Any, order: str = "at, subject, target, rel, who", limit: int = -1
    ) -> list[Link]:
        sql = f"SELECT {LINK} FROM links WHERE {where} ORDER BY {order} LIMIT {limit}"
        return [Link._make((*row, self.scope)) for row in self.rows(sql, args)]

    def count(self, table: str, where: str = "1", *args: Any) -> int:
        return int(self.rows(f"SELECT count(*) FROM {table} WHERE {where}", args)[0][0])

    def switches(self) -> dict[str, bool]:
        stored = self.meta.get("switches", "{}")
        return {} if stored == "{}" else {name: bool(on) for name, on in json.loads(stored).items()}

    def unsigned(self) -> tuple[list[Item], list[Link], list[str]]:
        """The rules, guards and switched-on channels that there would be if all were signed."""
        found = json.loads(self.meta.get("unsigned") or "{}")
        return (
            [self.read(row[:-2]) for row in found.get("items", ())],
            [Link._make((*row[:-1], self.scope)) for row in found.get("links", ())],
            found.get("on", []),
        )

    @property
    def events(self) -> "Events":
        from mnema.index.events import Events

        return Events(self.rows)

    def read(self, row: Any, raw: bool = False) -> Item:
        """An item that is outside its dates is not in force, whatever its state."""
        item = Item._make(
            (*row[:3], bool(row[3]), *row[4:-1], bool(row[-1]), self.scope, self.origin)
        )
        if item.flags and not (raw or self.raw):
            item = item.safe()
        if item.valid_from or item.valid_until:
            early, late = (
                self.time() < (item.valid_from or ""),
                self.time() > (item.valid_until or "~"),
            )
            if early or late:
                flags = f"{item.flags} {'expired' if late else 'not-yet-valid'}".strip()
                return item._replace(in_force=False, flags=flags)
        return item

    def time(self) -> str:
        return self.now or time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime())


def placeholders(values: Any) -> str:
    """The placeholders for `IN (...)`."""
    return ", ".join("?" * len(values))
