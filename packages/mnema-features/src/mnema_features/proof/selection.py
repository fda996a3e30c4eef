"""Which ranges and keys a proof carries. No I/O.

The writer chooses among a record's tails. The checker chooses again among the file's, and so
refuses a file with anything to spare.
"""

from collections.abc import Callable, Iterable, Sequence

from mnema.record import layout
from mnema.record.naming import RELINK
from mnema.record.roster import Roster
from mnema.sdk import Entry
from mnema_features.proof import reading
from mnema_features.proof.ranges import SignedTail
from mnema_features.proof.reading import MOVE, WRITING, Reading

ROSTER = ("identity.founded", "key.enrolled", "key.revoked", "agent.enrolled", "agent.retired")
# The field that names the key whose consent an enrolment carries.
CONSENTS = {"key.enrolled": "newFp", "agent.enrolled": "agentFp", "checker.enrolled": "checkerFp"}


def select(
    whole: Reading, known: Sequence[Entry], tail: Callable[[str], SignedTail]
) -> list[SignedTail] | None:
    """The ranges that show a decision as `whole` has it, by tail id. None if none do.

    `known` has at least the events of the decision and its successors, those of `ROSTER`, and
    the relinks. `tail` gives a whole tail.
    """
    decision = whole.item.id
    needed = essential(decision, known)
    links = [entry for entry in known if entry.subject == decision and "rel" in entry.payload]
    # What an act had in sight seldom matters, and showing it discloses more.
    for wanted, with_sight in ((needed, False), (needed + links, True)):
        tails = _closure(wanted, known, tail, with_sight)
        entries, roster = reading.merged(tails), Roster(None)
        is_admitted = not any(map(roster.admit, entries))
        if is_admitted and reading.agree(reading.read(decision, entries), whole):
            return tails
    return None


def essential(decision: str, known: Iterable[Entry]) -> list[Entry]:
    """A decision's writings, moves and amendments, and the births of its successors."""
    own, births = [], []
    for entry in known:
        if entry.subject != decision:
            births += [entry] if entry.kind == MOVE and entry.payload["from"] is None else []
        elif entry.kind in (WRITING, MOVE) or reading.amended_field(entry):
            own.append(entry)
    successors = {entry.payload.get("by") for entry in own}
    return own + [birth for birth in births if birth.subject in successors]


def keys_needed(tails: Sequence[SignedTail]) -> list[str]:
    """The fingerprints of the keys that sign some tails, or that consent to something in them."""
    enrolments = (entry for tail in tails for entry in tail.entries if entry.kind in CONSENTS)
    consenting = {entry.payload[CONSENTS[entry.kind]] for entry in enrolments}
    return sorted(consenting | {tail.id[:64] for tail in tails})


def _closure(
    wanted: Iterable[Entry],
    known: Sequence[Entry],
    tail: Callable[[str], SignedTail],
    with_sight: bool,
) -> list[SignedTail]:
    """The ranges that hold some entries, and all that is needed to check those ranges."""
    by_identity: dict[str, list[Entry]] = {}
    by_relinked: dict[str, list[Entry]] = {}
    for entry in known:
        # A founding in the gate's log counts for that tail alone.
        if entry.kind in ROSTER and not layout.is_log(entry.tail):
            by_identity.setdefault(entry.subject, []).append(entry)
        elif entry.kind == RELINK:
            by_relinked.setdefault(entry.payload["tail"], []).append(entry)
    carried: dict[str, SignedTail] = {}
    by_hash: dict[str, Entry] = {}
    cited: set[str] = set()
    waiting = list(wanted)
    while waiting:
        entry = waiting.pop()
        size = carried[entry.tail].end.size if entry.tail in carried else 0
        if entry.seq < size:
            continue
        whole = tail(entry.tail)
        carried[entry.tail] = whole.through(entry.seq)
        if relinks := by_relinked.pop(entry.tail, None):
            # A relink states where the tail ends.
            waiting += [*relinks, whole.entries[-1]]
        if with_sight and not size:
            by_hash |= {one.hash: one for one in whole.entries}
            waiting += (one for one in whole.entries if one.hash in cited)
        for added in carried[entry.tail].entries[size:]:
            waiting += by_identity.pop(added.who, ())
            cited.update(added.after)
            waiting += (by_hash[hash] for hash in added.after if hash in by_hash)
    return [carried[id] for id in sorted(carried)]
