"""Checks a proof from its bytes alone. No I/O."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mnema.record import canonical, hashes, kinds, naming
from mnema.record.roster import Roster
from mnema.sdk import Entry, errors, text
from mnema_features.proof import file, reading, selection
from mnema_features.proof.file import BadProofError
from mnema_features.proof.ranges import SignedTail
from mnema_features.proof.reading import Reading

OLD_TEXT = (
    "; the signed lines amend it, so if the TypeScript mnema wrote the file, ask for a proof "
    "from this one"
)


class Checked(NamedTuple):
    """A proof that holds: the decision, every entry in merged order, and who may sign."""

    reading: Reading
    entries: list[Entry]
    roster: Roster
    record: str | None
    sha256: str
    size: int


def check(data: bytes) -> Checked:
    """Check a proof. Raises BadProofError, with the first cause, unless all of it holds."""
    if len(data) > file.MAX_BYTES:
        raise errors.LimitError(f"it is over the limit of {file.MAX_IN_WORDS}")
    public, tails, claimed = file.loads(data)
    entries, roster = reading.merged(tails), Roster(public)
    for entry in entries:
        if why := roster.admit(entry):
            raise BadProofError(f"in the tail {entry.tail[-8:]}, line {entry.seq + 1}: {why}")
    decision = claimed.get("decision")
    if not (found := isinstance(decision, str) and reading.read(decision, entries)):
        raise BadProofError("it holds no text of the decision that its manifest names")
    record = record_name(tails, entries)
    _compare(claimed, reading.manifest(found, record), found)
    by_id = {tail.id: tail for tail in tails}
    if selection.select(found, entries, by_id.__getitem__) != tails:
        raise BadProofError("it carries a range that the decision does not need")
    if selection.keys_needed(tails) != sorted(public):
        raise BadProofError("it carries a key that signs nothing in it")
    return Checked(found, entries, roster, record, hashes.digest(data), len(data))


def record_name(tails: Sequence[SignedTail], entries: Sequence[Entry]) -> str | None:
    """The one record that some tails belong to, if they name it. Raises BadProofError."""
    identities = [one for one in entries if one.kind in (*kinds.IDENTITY, naming.RELINK)]
    found = naming.naming({tail.id: tail.end for tail in tails}, identities)
    if found.breaks:
        raise BadProofError(found.breaks[0].message)
    return next(iter(found.names.values()), None)


def _compare(claimed: dict[str, Any], derived: dict[str, Any], found: Reading) -> None:
    amended = set(map(reading.amended_field, found.amendments))
    for field in sorted({*claimed, *derived}):
        # As bytes, since Python takes `true` for 1.
        said, signed = (
            canonical.dumps(one[field]) if field in one else None for one in (claimed, derived)
        )
        if said != signed:
            raise BadProofError(
                f"the manifest's field {text.line(field, 40)!r} is not what the signed lines say"
                + (OLD_TEXT if field in amended else "")
            )
