"""What some signed events say of one decision, and the manifest that states it. No I/O."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from mnema.model import standing
from mnema.model.fold import FAMILY, History
from mnema.record import order
from mnema.sdk import Entry, Fold, Item, amendments
from mnema_features.integrity.remarks import MemoryHistory
from mnema_features.proof.ranges import SignedTail

WRITING, MOVE = "decision.recorded", "decision.transitioned"
# The fields of `Item` that a proof states, each with its name in the manifest.
STATED = {"adr": "adr", "title": "title", "body": "rationale", "alternatives": "alternatives"}


class Reading(NamedTuple):
    """A decision as it stands, the moves that count, and the amendments of its stated fields."""

    item: Item
    moves: list[Entry]
    amendments: list[Entry]


def merged(tails: Iterable[SignedTail]) -> list[Entry]:
    """The entries of some tails, in the record's order."""
    return list(order.merged([tail.entries for tail in tails]))


def read(decision: str, entries: Sequence[Entry], history: History | None = None) -> Reading | None:
    """Fold a decision from entries in merged order. None if they hold no text of it."""
    own = [entry for entry in entries if entry.subject == decision and entry.kind in FAMILY]
    fold = Fold(own, history or MemoryHistory(entries))
    for item in fold.items:
        if item.kind == "decision" and item.adr:
            # What a later link can change is no part of a proof.
            dated = standing.derived(item, own, (), ())._replace(rule=None)
            moves = [move for move in fold.applied if move.kind == MOVE]
            return Reading(dated, moves, [one for one in fold.amendments if amended_field(one)])
    return None


def amended_field(entry: Entry) -> str | None:
    """The field of the manifest that an event amends, if it amends one."""
    change = amendments.change(entry)
    return STATED.get(change[0]) if change else None


def manifest(reading: Reading, record: str | None) -> dict[str, Any]:
    """What a proof claims. The text is as last amended, so that no reader takes an old one."""
    item, moves = reading.item, [_move(move) for move in reading.moves]
    texts = {name: said for field, name in STATED.items() if (said := getattr(item, field))}
    state = moves[-1]["to"] if moves else None
    return texts | {"decision": item.id, "record": record, "state": state, "moves": moves}


def agree(one: Reading | None, other: Reading) -> bool:
    """Whether two readings say the same of everything that a proof shows."""
    return one is not None and _shown(one) == _shown(other)


def _shown(reading: Reading) -> tuple[object, ...]:
    item = reading.item._replace(which=None, flags="")
    return item, [entry.hash for entry in (*reading.moves, *reading.amendments)]


def _move(move: Entry) -> dict[str, Any]:
    said = {name: move.payload[name] for name in ("action", "from", "to")}
    optional = {"by": move.payload.get("by"), "which": move.which}
    place = {"at": move.at, "seq": move.seq, "tail": move.tail, "who": move.who}
    return said | place | {name: value for name, value in optional.items() if value}
