"""Whether the proposed record verifies, and holds all that its base did."""

from collections.abc import Iterable, Iterator

from mnema.record import layout
from mnema.record.entry import REPAIR
from mnema_features.ci.changes import Diff
from mnema_features.ci.report import Finding
from mnema_features.ci.snapshots import Snapshot
from mnema_features.integrity.growth import losses


def broken(head: Snapshot) -> list[Finding]:
    return [
        Finding(
            "broken",
            f"the record does not verify: {each}",
            head.located(each.file),
            approvable=False,
        )
        for each in head.problems_found
    ]


def unmergeable(merged: Snapshot) -> list[Finding]:
    lead = "once merged with its base (merge it to see this),"
    return [each._replace(message=f"{lead} {each.message}") for each in broken(merged)]


def broken_base(bases: Iterable[Snapshot]) -> list[Finding]:
    lead = "the base's record does not verify, so not all of its rules are known"
    return [
        Finding("base-broken", f"{lead}: {first._replace(fix='')}", base.located(first.file))
        for base in bases
        for first in base.problems_found[:1]
    ][:1]


def cuts(change: Diff, fork: Snapshot, sound: Snapshot, head: Snapshot) -> list[Finding]:
    """`sound` is the fork's record, or its newest ancestor that verifies."""
    lost = dict(_lost(fork, head))
    for name in fork.contents:
        if _signed(name) and fork.located(name) not in change.entries:
            lost[name] = "is gone"
    if fork.problems_found:
        # A repair rewrites damaged tails, and loses no sound event.
        damaged = ["/".join(each.file.split("/")[:2]) for each in fork.problems_found]
        lost = {name: how for name, how in lost.items() if not name.startswith(tuple(damaged))}
        lost |= dict(_lost(sound, head))
        lost = {name: how for name, how in lost.items() if layout.is_segment(name.split("/")[-1])}
    if lost and not any(map(_signed, head.contents)):
        said = f"{head.located('')} is deleted or moved; restore it from the base"
        return [Finding("cut", said, head.located(""), approvable=False)]
    return [
        Finding("cut", f"{path} {how}; {REPAIR}, and add it to git", path, approvable=False)
        for path, how in sorted((head.located(name), how) for name, how in lost.items())
    ]


def _lost(old: Snapshot, new: Snapshot) -> Iterator[tuple[str, str]]:
    held = {name: then for name, then in old.contents.items() if then is not None and _signed(name)}
    for name, line in losses(held, new.contents.get):
        yield name, "is cut or changed" if line else "is gone"


def _signed(name: str) -> bool:
    return name.startswith(("keys/", "tails/")) and "/witness/" not in name
