"""Folds one subject's events, in merged order, into what they mean."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from mnema.model import amendments, corrections, rels
from mnema.model.items import Item, Link
from mnema.model.moves import (
    FIRST,
    MOVES,
    RETIRED,
    UNDOING,
    is_stand_in,
    not_undone,
    stand_in,
    standing_endings,
)
from mnema.record.entry import Entry

TEXTS = {"decision.recorded": "decision", "skill.created": "skill", "task.created": "task"}
# The kinds that change a view, each with the part of the fold that reads it.
FAMILY = {
    **TEXTS,
    **{f"{kind}.transitioned": kind for kind in FIRST},
    **dict.fromkeys(("memory.captured", "observation.recorded", "note.retracted"), "note"),
    **dict.fromkeys(("knowledge.linked", "link.retracted"), "link"),
    **dict.fromkeys(("run.started", "run.ended"), "run"),
    "channel.switched": "channel",
}
FOR_ALL_MARK = "knowledge.linked", rels.FOR_ALL, None


class History(Protocol):
    """The two things the fold must ask about other subjects' events."""

    def sees(self, entry: Entry, other: Entry) -> bool:
        """Whether `entry` was written with `other` in view: later in its tail, or citing it."""

    def born(self, decision: str) -> bool:
        """Whether the decision was created anywhere in the record."""


class Remark(NamedTuple):
    """An event that was skipped, or that crossed another."""

    entry: Entry
    code: str
    message: str


class Fold:
    """The items, links and switch state that one subject's events add up to.

    `applied` are the moves that count, and `amendments` the amendments. A decision's `rule` is
    only what was stated.
    """

    def __init__(self, entries: Sequence[Entry], history: History) -> None:
        self.history = history
        self.items: list[Item] = []
        self.links: list[Link] = []
        self.switch: bool | None = None
        self.remarks: list[Remark] = []
        self.applied: list[Entry] = []
        self.amendments: list[Entry] = []
        families: dict[str, list[Entry]] = {}
        for entry in entries:
            if entry.kind in FAMILY:
                families.setdefault(FAMILY[entry.kind], []).append(entry)
        for family, members in families.items():
            if family == "note":
                self._note(members)
            elif family == "link":
                self._links(members)
            elif family == "run":
                self._run(members)
            elif family == "channel":
                self.switch = members[-1].payload["on"]
            else:
                self._state_machine(family, members, families.get("link", []))

    def _state_machine(self, kind: str, entries: list[Entry], linked: list[Entry]) -> None:
        if kind == "decision" and is_stand_in(entries[0].subject):
            return
        texts = [entry for entry in entries if entry.kind in TEXTS]
        moves: list[Entry] = []
        crossing: list[Entry] = []
        for entry in entries:
            if entry.kind in TEXTS:
                continue
            if why := self._why_skipped(kind, entry, moves, entries):
                self._remark(entry, why, f"the move {entry.payload['action']!r} was skipped: {why}")
                continue
            if moves and entry.payload["from"] != moves[-1].payload["to"]:
                crossing += moves[-1], entry
                crossed = f"{entry.payload['action']!r} crossed {moves[-1].payload['action']!r}"
                self._remark(entry, "divergence", f"two machines moved it apart: {crossed}")
            moves.append(entry)
        self.applied += moves
        if not texts and not moves:
            return
        source = self._chosen_text(texts, moves) if texts else moves[0]
        get = source.payload.get
        state = moves[-1].payload["to"] if moves else "unborn"
        title, body = get("title") or get("name") or "", get("rationale") or get("body") or ""
        item = _item(source, kind, state, title, body)._replace(
            in_force=state in ("accepted", "adopted"), diverged=bool(crossing)
        )
        for accept in (move for move in moves if move.payload["to"] in ("accepted", "adopted")):
            item = item._replace(accepted_by=accept.who, accepted_by_agent=accept.which)
        if kind == "decision":
            rule = amendments.recorded_rule(source, linked)
            item = item._replace(adr=get("adr"), alternatives=get("alternatives"), rule=rule)
            self.amendments = amendments.in_effect(linked, moves[1:], self.history.sees)
            item = self._ended(amendments.amended(item, self.amendments), moves, crossing)
        self.items.append(item)

    def _ended(self, item: Item, moves: list[Entry], crossing: list[Entry]) -> Item:
        """A decision, given the endings and the crossed moves that nobody has undone."""
        endings = standing_endings(moves, self.history.sees)
        by = next((move.payload["by"] for move in reversed(endings) if "by" in move.payload), None)
        retired = by == stand_in(item.id)
        return item._replace(
            state=RETIRED if retired and item.state == "superseded" else item.state,
            in_force=item.in_force and not endings,
            superseded_by=None if retired else by,
            diverged=bool(not_undone(crossing, moves, self.history.sees)),
        )

    def _chosen_text(self, texts: list[Entry], moves: list[Entry]) -> Entry:
        if len(texts) == 1:
            return texts[0]
        seen = [text for text in texts if len(moves) > 1 and self.history.sees(moves[1], text)]
        chosen = (seen or texts)[0]
        for text in texts:
            if text is not chosen:
                self._remark(text, "rewritten", "a second text for the same id was ignored")
        return chosen

    def _why_skipped(
        self, kind: str, entry: Entry, moves: list[Entry], entries: list[Entry]
    ) -> str | None:
        """The code for why a move does not apply, or None if it does."""
        payload = entry.payload
        source = payload["from"]
        to = payload["to"]
        action = payload["action"]
        by = payload.get("by")
        if source is None:
            if moves:
                return "born-twice"
            if (action, to) != ("create", FIRST[kind]):
                return "not-in-the-table"
            return "successor" if by else None
        if not moves:
            return "not-born"
        move = MOVES[kind].get(action)
        if not move or source not in move.sources or to != move.to:
            return "not-in-the-table"
        if move.needs and move.needs not in payload.get("fields", ()):
            return "proof-missing"
        if kind == "decision" and action in UNDOING and entry.which:
            return "not-a-person"
        if (action == "supersede") != bool(by) or by == entry.subject:
            return "successor"
        if by and not self.history.born(by):
            return "successor"
        if source == moves[-1].payload["to"]:
            return None
        states = [move.payload["to"] for move in moves if self.history.sees(entry, move)][-1:]
        if not any(self.history.sees(entry, other) for other in entries):
            states = [move.payload["to"] for move in moves]
        return None if source in states else "not-the-state-seen"

    def _note(self, entries: list[Entry]) -> None:
        first = latest = None
        state = "active"
        for entry in entries:
            if first and entry.who != first.who:
                self._remark(entry, "not-the-owner", "only a note's owner rewrites or retracts it")
            elif entry.kind != "note.retracted":
                first, latest = first or entry, entry
            elif first:
                state = "retracted"
        if latest:
            get, kind = latest.payload.get, latest.kind.partition(".")[0]
            item = _item(latest, kind, state, get("topic", ""), get("content") or get("text", ""))
            if kind == "observation":
                formal = item.title == corrections.TOPIC and corrections.parts(item.body)
                item = item._replace(kind="correction" if formal else kind, about=get("about"))
            self.items.append(item)

    def _links(self, entries: list[Entry]) -> None:
        standing: dict[tuple[str, str, str], Entry] = {}
        for_all = {
            (entry.at, entry.who, entry.which, entry.payload["target"])
            for entry in entries
            if (entry.kind, entry.payload["rel"], entry.which) == FOR_ALL_MARK
        }
        for entry in entries:
            key = entry.payload["target"], entry.payload["rel"], entry.who
            if entry.kind != "link.retracted":
                standing.setdefault(key, entry)
            elif key[1] == rels.CHECK or (entry.at, entry.who, entry.which, key[1]) in for_all:
                standing = {other: made for other, made in standing.items() if other[:2] != key[:2]}
            else:
                standing.pop(key, None)
        self.links = [
            Link(entry.subject, target, rel, who, entry.which, entry.at)
            for (target, rel, who), entry in standing.items()
        ]

    def _run(self, entries: list[Entry]) -> None:
        start, ends = None, list[Entry]()
        for entry in entries:
            if entry.kind == "run.started":
                start = start or entry
            elif not start:
                self._remark(entry, "not-born", "a run ended that never started")
            elif any(self.history.sees(entry, end) for end in ends):
                self._remark(entry, "ended-twice", "the run had already ended")
            else:
                ends.append(entry)
        if start:
            goal, outcome = start.payload.get("goal", ""), ends and ends[-1].payload.get("outcome")
            self.items.append(_item(start, "run", "ended" if ends else "open", goal, outcome or ""))

    def _remark(self, entry: Entry, code: str, message: str) -> None:
        self.remarks.append(Remark(entry, code, message))


def lone_note(entry: Entry) -> Item | None:
    """A shortcut past `Fold` for a subject whose only event is a memory, as most are."""
    if entry.kind != "memory.captured":
        return None
    return _item(entry, "memory", "active", "", entry.payload["content"])


def is_birth(entry: Entry) -> bool:
    """Whether the entry is the move that creates a decision."""
    get = entry.payload.get
    move = entry.kind, get("from"), get("action"), get("to"), get("by")
    return move == ("decision.transitioned", None, "create", FIRST["decision"], None)


def _item(source: Entry, kind: str, state: str, title: str, body: str) -> Item:
    at, who, which, run = source.at, source.who, source.which, source.run
    return Item(source.subject, kind, state, False, title, body, at, who, which, run)
