"""The one parser of typed dates. It gives the record's own UTC timestamps."""

from datetime import UTC, datetime, timedelta

from mnema import text
from mnema.errors import MnemaError

REST_OF_DAY = timedelta(days=1, milliseconds=-1)


def start(typed: str | None) -> str | None:
    """The first moment of an ISO date or time. A time with no zone is UTC."""
    return None if typed is None else _parse(typed, timedelta())


def end(typed: str | None) -> str | None:
    """The last moment of an ISO date or time: a day with no time runs to its end."""
    return None if typed is None else _parse(typed, REST_OF_DAY)


def _parse(typed: str, for_a_day: timedelta) -> str:
    try:
        moment = datetime.fromisoformat(typed.strip())
        if len(typed.strip()) <= len("2026-01-31"):
            moment += for_a_day
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise MnemaError(
            f"{text.line(typed, 40)!r} is not an ISO date, such as 2026-01-31 or 2026-01-31T09:00Z"
        ) from None
    return moment.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"
