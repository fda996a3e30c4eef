"""Who, and which agent, wrote what."""

from collections import Counter
from typing import NamedTuple

from mnema.sdk import MnemaError, Project, dates, optional, queries
from mnema_features.audit.timeline import MOST
from mnema_features.keys import people


class Writer(NamedTuple):
    """`which` is None for what the person did themselves."""

    who: str
    who_name: str | None
    which: str | None
    events: int
    first: str
    last: str
    kinds: dict[str, int]


class Accountability(NamedTuple):
    total: int
    writers: list[Writer]
    omitted: int


def accountability(
    project: Project,
    since: str | None = None,
    until: str | None = None,
    who: str | None = None,
    which: str | None = None,
) -> Accountability:
    """Both ends of the period count. `who` may be the start of an identity."""
    period = dates.start(since), dates.end(until)
    if period[0] and period[1] and period[0] > period[1]:
        raise MnemaError("`from` is later than `to`; swap them")
    person = "mnid:" + (optional("identity", who) or "").lower().removeprefix("mnid:")
    which = optional("agent's name", which)
    kinds: dict[tuple[str, str | None], Counter[str]] = {}
    times: dict[tuple[str, str | None], list[str]] = {}
    for tree in project.require().trees():
        for anchor, agent, kind, number, *span in queries.tallies(tree, *period):
            if anchor.startswith(person) and which in (None, agent):
                kinds.setdefault((anchor, agent), Counter())[kind] += number
                times.setdefault((anchor, agent), []).extend(span)
    names, writers = people.everyone(project), []
    for (anchor, agent), own in kinds.items():
        ends = min(times[anchor, agent]), max(times[anchor, agent])
        commonest = dict(own.most_common(MOST))
        writers.append(Writer(anchor, names.get(anchor), agent, own.total(), *ends, commonest))
    writers.sort(key=lambda each: (-each.events, each.who, each.which or ""))
    return Accountability(sum(each.events for each in writers), writers[:MOST], len(writers[MOST:]))
