"""A decision's text and label, as they were recorded and then amended."""

from collections.abc import Sequence
from typing import Any

from mnema.model import rels
from mnema.model.items import Item
from mnema.model.moves import Sees
from mnema.record.entry import Entry

FIELDS = {rel: field for field, rel in rels.AMENDS.items()}
OPTIONAL = ("rule", "alternatives")


def change(entry: Entry) -> tuple[str, str | None] | None:
    """The field of `Item` that an event amends, and its new value. None for any other event."""
    if entry.kind != "knowledge.linked":
        return None
    rel, target = entry.payload["rel"], entry.payload["target"]
    if rel == rels.CLEARS and target in OPTIONAL:
        return target, None
    return (FIELDS[rel], target) if rel in FIELDS else None


def in_effect(entries: Sequence[Entry], moves: Sequence[Entry], sees: Sees) -> list[Entry]:
    """The amendments that count, among a decision's link events. `moves` applied after its birth.

    An agent's counts only if whoever accepted had it in sight, and no person's act crossed it.
    """

    def stands(amendment: Entry) -> bool:
        return all(
            sees(act, amendment) or (act.payload.get("to") != "accepted" and sees(amendment, act))
            for act in (*moves, *entries)
            if not act.which
        )

    return [entry for entry in filter(change, entries) if not entry.which or stands(entry)]


def amended(item: Item, amendments: Sequence[Entry]) -> Item:
    """The decision after its amendments. Once an agent has changed its text, it is that agent's."""
    fields: dict[str, Any] = {}
    for entry in amendments:
        if changed := change(entry):
            fields[changed[0]] = changed[1]
            if entry.which and changed[0] != "adr":
                fields["which"] = entry.which
    return item._replace(**fields)


def recorded_rule(text: Entry, entries: Sequence[Entry]) -> str | None:
    """The rule that was linked in the act that recorded a decision."""
    own = (entry for entry in reversed(entries) if (entry.at, entry.who) == (text.at, text.who))
    linked = (entry.payload for entry in own if entry.kind == "knowledge.linked")
    return next((payload["target"] for payload in linked if payload["rel"] == rels.RULE), None)
