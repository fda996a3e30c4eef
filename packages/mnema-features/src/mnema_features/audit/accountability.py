"""Who, and which agent, wrote what."""

from collections import Counter, defaultdict

from attrs import frozen

from mnema.sdk import MnemaError, Project, dates, optional, queries
from mnema_features.audit import MAX_RESULTS
from mnema_features.keys import people


@frozen
class Writer:
    """What one person wrote through one agent, or in person where `which` is None."""

    who: str
    who_name: str | None
    which: str | None
    events: int
    first: str
    last: str
    kinds: dict[str, int]


@frozen
class Accountability:
    """The writers, busiest first. `total` counts the events of the omitted ones too."""

    total: int
    writers: list[Writer]
    omitted: int


def accountability(
    project: Project, since: str | None, until: str | None, who: str | None, which: str | None
) -> Accountability:
    """Count each writer's events in a period, both ends included. `who` may start an identity."""
    start, end = dates.start(since), dates.end(until)
    if start and end and start > end:
        raise MnemaError("`from` is later than `to`; swap them")
    person = "mnid:" + (optional("identity", who) or "").lower().removeprefix("mnid:")
    which = optional("agent's name", which)
    by_writer = defaultdict(list)
    for tree in project.require().trees():
        for tally in queries.tallies(tree, start, end):
            if tally.who.startswith(person) and which in (None, tally.which):
                by_writer[tally.who, tally.which].append(tally)
    names = people.everyone(project)
    writers = [_writer(tallies, names) for tallies in by_writer.values()]
    writers.sort(key=lambda writer: (-writer.events, writer.who, writer.which or ""))
    total = sum(writer.events for writer in writers)
    return Accountability(total, writers[:MAX_RESULTS], len(writers[MAX_RESULTS:]))


def _writer(tallies: list[queries.Tally], names: dict[str, str]) -> Writer:
    kinds = Counter[str]()
    for tally in tallies:
        kinds[tally.kind] += tally.events
    return Writer(
        who=tallies[0].who,
        who_name=names.get(tallies[0].who),
        which=tallies[0].which,
        events=kinds.total(),
        first=min(tally.first for tally in tallies),
        last=max(tally.last for tally in tallies),
        kinds=dict(kinds.most_common(MAX_RESULTS)),
    )
