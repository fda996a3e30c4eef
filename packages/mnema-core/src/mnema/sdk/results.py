"""What every write reports."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from mnema.model.items import Item

if TYPE_CHECKING:
    pass


class WriteResult(NamedTuple):
    """`created` is false where the record already said so. `notes` are things worth knowing."""

    id: str
    summary: str
    created: bool = True
    scope: str = "public"
    adr: str | None = None
    state: str | None = None
    notes: Sequence[str] = ()

    @classmethod
    def of(
        cls, item: Item, summary: str, created: bool = True, notes: Sequence[str] = ()
    ) -> "Written":
        return cls(item.id, summary, created, item.scope, item.adr, item.state, notes)
