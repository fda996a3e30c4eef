"""The state machines of decisions, skills and tasks."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mnema.record.entry import Entry

# Whether the first entry was written with the second in view.
Sees = Callable[[Entry, Entry], bool]


class Move(NamedTuple):
    """A transition from any of the states in `sources`. `needs` is a field that it must carry."""

    sources: tuple[str, ...]
    to: str
    needs: str | None = None


FIRST = {"decision": "proposed", "skill": "proposed", "task": "DRAFT"}
MOVES = {
    "decision": {
        "accept": Move(("proposed",), "accepted", "note"),
        "reject": Move(("proposed",), "rejected", "note"),
        "supersede": Move(("proposed", "accepted"), "superseded", "reason"),
        "restore": Move(("superseded", "rejected", "accepted"), "accepted", "reason"),
        "reopen": Move(("superseded", "rejected"), "proposed", "reason"),
    },
    "skill": {
        "review": Move(("proposed",), "reviewed", "note"),
        "adopt": Move(("reviewed",), "adopted", "note"),
        "reject": Move(("proposed", "reviewed"), "rejected", "note"),
        "deprecate": Move(("adopted",), "deprecated", "reason"),
    },
    "task": {
        "submit": Move(("DRAFT",), "READY"),
        "start": Move(("READY",), "IN_PROGRESS"),
        "block": Move(("IN_PROGRESS",), "BLOCKED", "reason"),
        "unblock": Move(("BLOCKED",), "IN_PROGRESS"),
        "submit_review": Move(("IN_PROGRESS",), "IN_REVIEW"),
        "complete": Move(("IN_PROGRESS",), "DONE", "note"),
        "approve": Move(("IN_REVIEW",), "DONE", "note"),
        "request_changes": Move(("IN_REVIEW",), "IN_PROGRESS", "feedback"),
        "reopen": Move(("DONE",), "IN_PROGRESS", "reason"),
        "cancel": Move(("DRAFT", "READY", "IN_PROGRESS"), "CANCELED", "reason"),
    },
}
# The moves that end a decision, and those that undo each ending which they have in sight.
ENDING, UNDOING = ("reject", "supersede"), ("restore", "reopen")
RETIRED = "retired"


def stand_in(id: str) -> str:
    """The id of the successor that a retirement names, since older readers know no other ending."""
    return f"{id}-{RETIRED}"


def is_stand_in(id: str) -> bool:
    return id.endswith(stand_in(""))


def not_undone(some: Sequence[Entry], moves: Sequence[Entry], sees: Sees) -> list[Entry]:
    """Those of a decision's moves that no person has since undone."""
    undoing = [move for move in moves if move.payload["action"] in UNDOING and not move.which]
    return [move for move in some if not any(sees(later, move) for later in undoing)]


def standing_endings(moves: Sequence[Entry], sees: Sees) -> list[Entry]:
    """The moves that still end a decision."""
    return not_undone([move for move in moves if move.payload["action"] in ENDING], moves, sees)


def birth(kind: str) -> dict[str, str | None]:
    """The payload of the move that creates an item."""
    return {"from": None, "to": FIRST[kind], "action": "create"}


def actions(kind: str, state: str) -> list[str]:
    """The actions that are allowed from a state."""
    return [action for action, move in MOVES[kind].items() if state in move.sources]


def states(kind: str) -> list[str]:
    reached = [*dict.fromkeys([FIRST[kind], *(move.to for move in MOVES[kind].values())])]
    return [*reached, RETIRED] if kind == "decision" else reached
