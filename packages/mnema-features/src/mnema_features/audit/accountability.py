"""Who, and which agent, wrote what."""

from collections import Counter
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from mnema.errors import MnemaError
from mnema.project.project import Project
from mnema.project.text_checks import optional
from mnema.sdk import people
from mnema_features.audit.timeline import MOST

TALLY = """
SELECT who, which, kind, count(*), min(at), max(at) FROM (
    SELECT json_extract(CAST(body AS TEXT), '$.who') AS who,
        json_extract(CAST(body AS TEXT), '$.which') AS which, kind, at
    FROM events WHERE covered AND at >= coalesce(?, at) AND at <= coalesce(?, at)
) GROUP BY who, which, kind
"""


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
    period = _instant("from", since, time.min), _instant("to", until, time.max)
    if period[0] and period[1] and period[0] > period[1]:
        raise MnemaError("`from` is later than `to`; swap them")
    person = "mnid:" + (optional("identity", who) or "").lower().removeprefix("mnid:")
    which = optional("agent's name", which)
    kinds: dict[tuple[str, str | None], Counter[str]] = {}
    times: dict[tuple[str, str | None], list[str]] = {}
    for tree in project.require().trees():
        for anchor, agent, kind, number, *span in tree.rows(TALLY, period):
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


def _instant(name: str, typed: str | None, of_day: time) -> str | None:
    """As events spell their time. A bare date takes `of_day`, and a time with no zone is UTC."""
    if typed is None:
        return None
    try:
        if len(typed) <= len("2026-01-31"):
            moment = datetime.combine(date.fromisoformat(typed), of_day)
        else:
            moment = datetime.fromisoformat(typed)
        if moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        raise MnemaError(
            f"`{name}` is not an ISO date; write it as 2026-01-31 or 2026-01-31T09:00:00Z"
        ) from None
    return moment.isoformat(timespec="milliseconds") + "Z"
