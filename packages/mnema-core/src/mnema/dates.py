"""Dates as people type them, as the record's own UTC timestamps."""

from datetime import UTC, datetime, timedelta

from mnema import text
from mnema.errors import MnemaError


def start(typed: str | None) -> str | None:
    return None if typed is None else _stamp(typed, timedelta())


def end(typed: str | None) -> str | None:
    """A day with no time runs to its last moment."""
    return None if typed is None else _stamp(typed, timedelta(days=1, milliseconds=-1))


def _stamp(typed: str, rest_of_day: timedelta) -> str:
    try:
        moment = datetime.fromisoformat(typed.strip())
        moment += rest_of_day * (len(typed.strip()) <= 10)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise MnemaError(
            f"{text.line(typed, 40)!r} is not a date; write it as 2026-01-31 or 2026-01-31T09:00Z"
        ) from None
    return moment.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"
