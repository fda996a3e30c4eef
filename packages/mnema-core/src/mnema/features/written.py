"""What every write reports."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from mnema import text
from mnema.model.items import Item

if TYPE_CHECKING:
    from mnema.project.trees import Project


class Written(NamedTuple):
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


def named(item: Item) -> str:
    return f'{text.line(item.label)} "{text.line(item.headline, 80)}"'


def person(anchor: str, project: "Project | None" = None) -> str:
    """Given a project, with the person's name beside the id."""
    from mnema.project import people

    return people.label(anchor, people.everyone(project).get(anchor) if project else None)
