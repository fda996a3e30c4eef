"""Which items may be put before a model unasked."""

from mnema.index.schema import QUARANTINED
from mnema.model import rels
from mnema.model.items import NOTES, Item
from mnema.project.project import Project

SILENCING = ("suppressed", "expired", "not-yet-valid")
LONGEST_CHAIN = 100


def recalled(item: Item, raw: bool = False) -> bool:
    """With `raw`, quarantine is overlooked."""
    if item.flags and any(flag in item.flags for flag in SILENCING + ("quarantined",) * (not raw)):
        return False
    return item.state == "active" if item.kind in NOTES else item.in_force


def quarantined(project: Project) -> list[Item]:
    where = f"{QUARANTINED} AND +state NOT IN ('retracted', 'rejected', 'superseded', 'deprecated')"
    return [item for tree in project.trees() for item in tree.items(where)]


def current(project: Project, item: Item | None) -> Item | None:
    """The note that replaced a note, at the end of the chain; else the item itself."""
    for _ in range(LONGEST_CHAIN):
        if not item or item.state != "retracted":
            break
        links = [
            e
            for tree in project.trees()
            for e in tree.links("target = ? AND +rel = ?", item.id, rels.REPLACES)
        ]
        # In its own tree, only the note's owner says what replaced it.
        own = [each for each in links if each.who == item.who or each.scope != item.scope]
        if not own:
            break
        item = project.item(own[-1].subject, own[-1].scope)
    return item
