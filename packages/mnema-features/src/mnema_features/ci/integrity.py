"""Whether the proposed record verifies, and holds all that its base did."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from mnema.record import layout
from mnema.record.entry import REPAIR
from mnema.sdk import Entry, text
from mnema_features.ci.diff import Diff
from mnema_features.ci.report import Finding
from mnema_features.ci.snapshots import Snapshot

if TYPE_CHECKING:
    from mnema_features.integrity.growth import Pruning

MAX_TITLES = 10


def broken(snapshot: Snapshot, when: str = "") -> list[Finding]:
    """Why a proposed record does not verify. `when` opens each message."""
    lead = f"{when}the record does not verify"
    return [
        Finding("broken", f"{lead}: {fault}", snapshot.located(fault.file), approvable=False)
        for fault in snapshot.faults
    ]


def broken_base(bases: Iterable[Snapshot]) -> list[Finding]:
    """The first fault of the first base that does not verify."""
    lead = "the base's record does not verify, so not all of its rules are known"
    for base in bases:
        if base.faults:
            fault = base.faults[0]._replace(fix="")
            return [Finding("base-broken", f"{lead}: {fault}", base.located(fault.file))]
    return []


def cuts(change: Diff, fork: Snapshot, sound: Snapshot, head: Snapshot) -> list[Finding]:
    """What the fork's record held and the head's lacks. `sound` is its newest that verifies."""
    if not any(map(_signed, (*fork.contents, *sound.contents))):
        return []
    from mnema_features.integrity.growth import pruned, reissued
    from mnema_features.integrity.mender import tail_of

    lost = _lost(fork, head)
    for name in fork.contents:
        if _signed(name) and fork.located(name) not in change.entries:
            lost[name] = "is gone"
    if fork.faults:
        # A repair rewrites damaged tails, and loses no sound event.
        damaged = tuple("/".join(fault.file.split("/")[:2]) for fault in fork.faults)
        lost = {name: how for name, how in lost.items() if not name.startswith(damaged)}
        lost |= _lost(sound, head)
        lost = {name: how for name, how in lost.items() if layout.is_segment(name.split("/")[-1])}
    earlier = {**sound.contents, **fork.contents}
    held = {name: data for name, data in earlier.items() if data is not None}
    replaced = sorted(reissued(held, head.contents))
    # A mark counts unless it stood beside its tail, so each tail goes by the newest state with it.
    in_fork = set(map(tail_of, fork.contents))
    prunings = {tail: how for tail, how in pruned(held, head.contents).items() if tail in in_fork}
    if sound is not fork:
        then = {name: data for name, data in sound.contents.items() if data is not None}
        prunings |= {t: how for t, how in pruned(then, head.contents).items() if t not in in_fork}
    accounted_for = {*replaced, *prunings}
    lost = {name: how for name, how in lost.items() if tail_of(name) not in accounted_for}
    if lost and not any(map(_signed, head.contents)):
        message = f"{head.located('')} is deleted or moved; restore it from the base"
        return [Finding("cut", message, head.located(""), approvable=False)]
    found = [
        Finding("cut", f"{path} {how}; {REPAIR}, and add it to git", path, approvable=False)
        for path, how in sorted((head.located(name), how) for name, how in lost.items())
    ]
    found += (_reissue(head.located(f"tails/{tail}"), tail, held) for tail in replaced)
    found += (_pruning(head.located(f"tails/{tail}"), prunings[tail]) for tail in sorted(prunings))
    return found


def _pruning(path: str, pruning: "Pruning") -> Finding:
    from mnema_features.integrity.lost import titles

    events, decisions = text.count(len(pruning.entries), "event"), titles(pruning.entries)
    named = f", with {', '.join(decisions[:MAX_TITLES])}" if decisions else ""
    if len(decisions) > MAX_TITLES:
        named += f" and {len(decisions) - MAX_TITLES:,} more decisions"
    loses = f"the record loses {events}{named}{_revocations(pruning.entries)}"
    return Finding("pruned", f"{path} is {pruning}; {loses}", path)


def _reissue(path: str, tail: str, held: dict[str, bytes]) -> Finding:
    from mnema_features.integrity.reissue import entries_in

    lines = b"\n".join(data for name, data in held.items() if name.startswith(f"tails/{tail}/"))
    message = f"the events of {path} are signed anew, by another key"
    if revocations := _revocations(entries_in(tail, lines)):
        message += f"; the record loses its events about keys{revocations}"
    return Finding("reissued", message, path)


def _revocations(entries: list[Entry]) -> str:
    keys = (entry.payload["revokedFp"] for entry in entries if entry.kind == "key.revoked")
    return "".join(f", with the revocation of key {key[:12]}" for key in keys)


def _lost(old: Snapshot, new: Snapshot) -> dict[str, str]:
    from mnema_features.integrity.growth import losses

    held = {name: then for name, then in old.contents.items() if then is not None and _signed(name)}
    lost = losses(held, new.contents.get)
    return {name: "is cut or changed" if line else "is gone" for name, line in lost}


def _signed(name: str) -> bool:
    return name.startswith(("keys/", "tails/")) and "/witness/" not in name
