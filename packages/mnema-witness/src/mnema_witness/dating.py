"""By when a tree's events existed, as far as its stamps show. It needs no network."""

from datetime import UTC, datetime
from typing import NamedTuple

from mnema.sdk import MnemaError, files
from mnema.sdk.checkpoints import Checkpoint, SignedTree
from mnema_witness import bitcoin, ots, rfc3161, stamp_files
from mnema_witness.coverage import Coverage
from mnema_witness.stamp_files import BLOCKS, OTS, SIGSTORE, TSR, StampFile


class WitnessedDate(NamedTuple):
    """A time by which `events` of the tree's events existed, and who says so."""

    at: str
    events: int
    witness: str
    file: str


class UnusedStamp(NamedTuple):
    """A stamp that dates nothing. `state` is "pending", "unchecked", "orphaned" or "void"."""

    file: str
    state: str
    why: str


class _Confirmed(NamedTuple):
    at: datetime
    witness: str
    file: str
    checkpoint: Checkpoint


def witnessed(
    tree: SignedTree, tsa_roots: str | None = None
) -> tuple[list[WitnessedDate], list[UnusedStamp]]:
    """The date of each stamp that covers more than older ones, and the stamps that date nothing.

    An RFC 3161 stamp counts only under the roots in the file `tsa_roots`.
    """
    roots = rfc3161.read_roots(tsa_roots, [tree.path]) if tsa_roots else ()
    confirmed, unused = list[_Confirmed](), list[tuple[UnusedStamp, Checkpoint | None]]()
    for stamp in stamp_files.stamps(tree, OTS, TSR):
        file = files.relative(stamp.path, tree.path).replace("\\", "/")
        try:
            found = _judge(stamp, file, roots)
        except MnemaError as error:
            found = UnusedStamp(file, "void", str(error))
        if isinstance(found, UnusedStamp):
            unused.append((found, stamp.checkpoint))
        else:
            confirmed.append(found)
    coverage, dates = Coverage(tree), list[WitnessedDate]()
    for at, witness, file, checkpoint in sorted(confirmed):
        if not coverage.covers(checkpoint):
            coverage.add(checkpoint)
            when = at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
            if dates and (dates[-1].at, dates[-1].witness) == (when, witness):
                file = dates.pop().file
            dates.append(WitnessedDate(when, coverage.events, witness, file))
    # A pending proof stays beside the confirmed one that it became.
    worth_saying = [
        stamp
        for stamp, checkpoint in unused
        if not (stamp.state == "pending" and checkpoint and coverage.covers(checkpoint))
    ]
    return dates, worth_saying


def stamped_events(tree: SignedTree) -> set[tuple[str, int]]:
    """The tail and seq of each event that a stamp's file claims to vouch for. None is checked."""
    coverage = Coverage(tree)
    for stamp in stamp_files.stamps(tree, OTS, TSR, SIGSTORE):
        if stamp.checkpoint:
            coverage.add(stamp.checkpoint)
    return {(tail, seq) for tail, count in coverage.covered.items() for seq in range(count)}


def _judge(stamp: StampFile, file: str, roots: rfc3161.Roots) -> _Confirmed | UnusedStamp:
    """Raises MnemaError for a stamp that is void."""
    if not (checkpoint := stamp.checkpoint):
        return UnusedStamp(file, "orphaned", "its checkpoint is not in this record")
    if stamp.kind == TSR:
        if not roots:
            rfc3161.read(stamp.read(), checkpoint.message)
            return UnusedStamp(file, "unchecked", "give its authority's root with --tsa-roots FILE")
        at, issuer = rfc3161.check(stamp.read(), checkpoint.message, roots)
        return _Confirmed(at, f"an authority certified by {issuer}", file, checkpoint)
    headers = bitcoin.read_blocks(stamp.read(BLOCKS))
    height = ots.confirming_height(ots.read_file(stamp.read(), checkpoint.digest), headers)
    if height is None:
        return UnusedStamp(file, "pending", "run `mnema witness upgrade` a few hours after a stamp")
    block = headers[height]
    return _Confirmed(block.time, f"Bitcoin block {height}, {block.block_hash}", file, checkpoint)
