"""What a proof that holds shows, what else it discloses, and what it cannot show."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from attrs import frozen

from mnema.record.naming import RELINK
from mnema.sdk import WITHHELD, Entry, lint, moves, rels, seals, text
from mnema_features.integrity.reissue import PRUNED, REISSUED
from mnema_features.proof import reading
from mnema_features.proof.checking import Checked
from mnema_features.proof.reading import MOVE, WRITING

NOT_SHOWN = [
    "Later events. Since the file was made, or in a part of the record that it leaves out, the "
    "decision may have been amended or ended, or a key revoked.",
    "Dates. Each time is what the writer's own clock said.",
    "Who a key belongs to. Anyone can make a key, so compare each with one that you got from its "
    "owner.",
    "The decision's rules and links, such as the paths that it guards.",
]


@frozen
class Act:
    """An event of the decision: its writing, a move or an amendment.

    `which` is the agent that acted, if one did. It is `attested` if the key is that agent's own.
    """

    action: str
    at: str
    who: str
    key: str
    which: str | None
    attested: bool
    said: str | None


@frozen
class Neighbour:
    """An event that the file discloses, and that is not the decision's text or one of its moves."""

    kind: str
    subject: str
    at: str
    who: str
    tail: str
    seq: int
    payload: dict[str, Any]


@frozen
class Proof:
    """A proof that holds. `state` and the texts are as the events in it leave them.

    `disclosed` counts the `neighbours` by kind, and `other_decisions` names those among them.
    `file` is where it was read or written; if it was not written, `content` is its text.
    """

    ok: bool
    id: str
    label: str
    title: str
    rationale: str
    alternatives: str | None
    state: str
    superseded_by: str | None
    record: str | None
    acts: list[Act]
    notes: list[str]
    disclosed: dict[str, int]
    other_decisions: list[str]
    neighbours: list[Neighbour]
    not_shown: list[str]
    sha256: str
    size: int
    file: str | None = None
    content: str | None = None


def describe(checked: Checked, raw: bool) -> Proof:
    """The report on a proof. Unless `raw`, a text that reads like an injection is withheld."""

    def shown(value: Any) -> Any:
        return value if raw else _screened(value)

    item, applied, amendments = checked.reading
    writings = [one for one in checked.entries if (one.kind, one.subject) == (WRITING, item.id)]
    chosen = next(one for one in writings if (one.at, one.who) == (item.at, item.who))
    own = {entry.hash for entry in (chosen, *applied, *amendments)}
    acts = [entry for entry in checked.entries if entry.hash in own]
    others = [entry for entry in checked.entries if entry.hash not in own]
    titled = (one for one in others if one.kind == WRITING and not moves.is_stand_in(one.subject))
    return Proof(
        ok=True,
        id=item.id,
        label=shown(item.label),
        title=shown(item.title),
        rationale=shown(item.body),
        alternatives=shown(item.alternatives),
        state=item.state,
        superseded_by=item.superseded_by,
        record=checked.record,
        acts=[_act(one, checked, shown(_said(one))) for one in acts if not _is_birth(one)],
        notes=list(_notes(checked, acts, others)),
        disclosed=dict(Counter(entry.kind for entry in others).most_common()),
        other_decisions=[shown(f"{one.payload['adr']} {one.payload['title']}") for one in titled],
        neighbours=[
            Neighbour(one.kind, one.subject, one.at, one.who, one.tail, one.seq, shown(one.payload))
            for one in others
        ],
        not_shown=NOT_SHOWN,
        sha256=checked.sha256,
        size=checked.size,
    )


def _act(entry: Entry, checked: Checked, said: str | None) -> Act:
    if entry.kind == MOVE:
        retires = moves.is_stand_in(entry.payload.get("by", ""))
        action = "retire" if retires else entry.payload["action"]
    else:
        action = "record" if entry.kind == WRITING else f"amend {reading.amended_field(entry)}"
    attested = entry.signer in checked.roster.agents
    return Act(action, entry.at, entry.who, entry.signer, entry.which, attested, said)


def _said(entry: Entry) -> str | None:
    fields = entry.payload.get("fields", {})
    return fields.get("note") or fields.get("reason") or None


def _is_birth(entry: Entry) -> bool:
    return entry.kind == MOVE and entry.payload["from"] is None


def _notes(checked: Checked, acts: list[Entry], others: list[Entry]) -> Iterator[str]:
    """What a reader could miss, or take amiss, in the text and the state alone."""
    item, applied, amendments = checked.reading
    if item.state == "accepted" and not item.in_force:
        yield "It is not in force: one writer accepted it while another ended it."
    elif item.diverged:
        yield "Two writers moved it at once, and the later move sets its state."
    if not applied:
        yield "It has a text, but no move ever proposed it."
    if item.valid_from or item.valid_until:
        ends = (("from", item.valid_from), ("until", item.valid_until))
        span = " ".join(f"{word} {text.line(date, 30)}" for word, date in ends if date)
        yield f"It applies only {span}."
    if fields := dict.fromkeys(filter(None, map(reading.amended_field, amendments))):
        yield f"Amended since it was first recorded, and shown as amended: {', '.join(fields)}."
    accepted = max(
        (n for n, act in enumerate(acts) if act.payload.get("to") == "accepted"), default=0
    )
    late = [one for one in acts[accepted:] if reading.amended_field(one) not in (None, "adr")]
    if accepted and late:
        yield "Its text was amended after it was accepted."
    if any(one.subject == item.id and one.payload.get("rel") == rels.IMPORTED for one in others):
        yield "It was imported from a document, so the key is that of whoever imported it."
    for key in sorted({act.signer for act in acts}):
        if checked.roster.shut_out(key):
            yield f"The key {key[:12]} was revoked or retired after it signed."
    yield from _notes_on_tails({act.tail for act in acts}, others)


def _notes_on_tails(tails: set[str], others: list[Entry]) -> Iterator[str]:
    marks = (one for one in others if one.kind == PRUNED and one.tail in tails)
    if any(mark.payload["reason"].startswith(REISSUED) for mark in marks):
        yield "A repair signed some of its events anew, so their key may not be their author's."
    if any(one.kind == RELINK and one.payload["tail"] in tails for one in others):
        yield "Some of its events were written in another record, which was then joined to this."
    notes = (one.payload["content"] for one in others if one.kind == "memory.captured")
    if sealed := sum(content.startswith(seals.PREFIX) for content in notes):
        yield f"The file holds {text.count(sealed, 'sealed note')}, with no key to read them."


def _screened(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _screened(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_screened, value))
    return WITHHELD if isinstance(value, str) and lint.injection_reason(value) else value
