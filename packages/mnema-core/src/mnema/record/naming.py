"""Checks that all tails belong to one record: each carries its name, or was relinked into it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mnema.record import hashes, kinds
from mnema.record.entry import Entry, Finding
from mnema.record.roster import Roster

RELINK = "tail.relinked"


class TailEnd(NamedTuple):
    """A tail's own name for its record, its length and its last hash."""

    name: str | None
    size: int
    head: str | None


class Naming(NamedTuple):
    """The record name of each tail, with the findings from working them out."""

    names: dict[str, str]
    breaks: list[Finding]
    notes: list[Finding]


def naming(tails: Mapping[str, TailEnd], entries: Sequence[Entry]) -> Naming:
    """Find each tail's record from `entries`, the identity and relink events in merged order."""
    found = Naming({tail: end.name for tail, end in tails.items() if end.name}, breaks=[], notes=[])
    relinks = [entry for entry in entries if entry.kind == RELINK]
    counted = [entry for entry in relinks if entry.covered and entry.payload["tail"] in tails]
    moved = [entry.payload["tail"] for entry in counted]
    for entry in relinks:
        tail, where = entry.payload["tail"], f"tails/{entry.tail}"
        if entry not in counted:
            found.notes.append(Finding("relink", "an unsigned or pointless relink", where))
        elif error := _relink_error(entry, tails, moved, entries):
            found.breaks.append(Finding("relink", f"a bad relink: {error}", where))
        else:
            found.names[tail] = entry.payload["into"]
            found.notes.append(Finding("relink", "relinked into this record", f"tails/{tail}"))
    names = sorted({name[:8] for name in set(found.names.values())})
    if len(set(found.names.values())) > 1:
        message = (
            f"the tails belong to different records ({', '.join(names)}), as happens when two "
            "branches each start one"
        )
        found.breaks.append(Finding("two-records", message, "tails", 0, "run `mnema tail relink`"))
    return found


def belongs(key: str, record: str, tails: set[str], entries: Sequence[Entry]) -> bool:
    """Whether a key is valid over `tails`, counting only foundings in the record's first tail."""
    roster = Roster(None)
    for entry in entries:
        foreign = entry.kind == "identity.founded" and hashes.record_name(entry.tail) != record
        if entry.tail in tails and entry.kind in kinds.IDENTITY and not foreign:
            roster.admit(entry)
    return roster.identity(key) is not None and key not in roster.retired


def _relink_error(
    relink: Entry, tails: Mapping[str, TailEnd], moved: list[str], entries: Sequence[Entry]
) -> str | None:
    payload = relink.payload
    tail, into = payload["tail"], payload["into"]
    if tail[:64] != relink.signer:
        return "the two tails have different keys"
    if moved.count(tail) > 1 or relink.tail in moved:
        return "a tail is relinked twice, or from a relinked tail"
    if tails[relink.tail].name != into or tails[tail].name != payload["from"]:
        return "the tails do not carry the names it states"
    if into == payload["from"]:
        return "it moves a tail into its own record"
    if (tails[tail].size, tails[tail].head) != (payload["eventCount"], payload["throughHash"]):
        return "the tail does not end where it states"
    settled = {other for other, end in tails.items() if end.name == into and other not in moved}
    if not belongs(relink.signer, into, settled, entries):
        return "its key has no standing in the record it joins"
    return None
