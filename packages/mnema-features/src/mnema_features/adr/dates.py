"""Finds a date in free text, in figures or with the name of its month."""

import datetime
import functools
import re

from mnema_features.adr.words import fold

# Austrian German and Peruvian Spanish each have a month name of their own.
LOCALES = ("en", "de", "de_AT", "fr", "es", "es_PE", "pt", "it", "nl", "pl", "sv", "da", "nb", "fi")
# Two German spellings that Babel lacks, and one that Finnish November also starts with.
MARCH = ("maerz", "mrz", "mar")
DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|o|:e)?"
MONTH_NAME = r"(?P<month>[a-z]{3,})"
YEAR = r"(?P<year>\d{4})"
GAP = r"[\s.,/°-]*(?:(?:of|del?) )?"
YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})(?:[-/. ] ?(\d\d?)[-/. ] ?(\d\d?)|(\d\d)(\d\d))(?!\d)")
YEAR_LAST = re.compile(rf"(?<!\d)(?P<day>\d\d?)(?P<gap>[-/.]) ?(?P<month>\d\d?)[-/.] ?{YEAR}(?!\d)")
WITH_MONTH_NAME = (
    re.compile(rf"(?<!\d){DAY}{GAP}{MONTH_NAME}{GAP}{YEAR}(?!\d)"),
    re.compile(rf"\b{MONTH_NAME}{GAP}{DAY}\b{GAP}{YEAR}(?!\d)"),
    re.compile(rf"(?<!\d){YEAR}{GAP}{MONTH_NAME}{GAP}{DAY}(?!\d)"),
)


def read(text: str) -> str:
    """The first date in a text, as YYYY-MM-DD. Raises ValueError, saying why, if none is sure."""
    text = _plain(text)
    found: list[tuple[int, int, int, int]] = []
    if match := YEAR_FIRST.search(text):
        year, month, day = (int(part) for part in match.groups() if part)
        found.append((match.start(), year, month, day))
    for pattern in WITH_MONTH_NAME:
        if (match := pattern.search(text)) and (named := _month_number(match["month"])):
            found.append((match.start(), int(match["year"]), named, int(match["day"])))
    if (match := YEAR_LAST.search(text)) and all(match.start() < start for start, *_ in found):
        month, day = int(match["month"]), int(match["day"])
        if month > 12:
            day, month = month, day
        # Dots put the day first wherever they are used; slashes and dashes do not.
        elif day <= 12 and day != month and match["gap"] != ".":
            raise ValueError("is ambiguous: the day or the month may come first")
        found.append((match.start(), int(match["year"]), month, day))
    if not found:
        raise ValueError("is not a whole date with a four-digit year")
    _, year, month, day = min(found)
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        raise ValueError("is not in the calendar") from None


def stands_alone(line: str) -> bool:
    """Whether a line is a date and nothing else, but for a weekday or decoration."""
    plain = re.sub(r"^\W*(?:[a-z]{3,6}day\W+)?|\W+$", "", _plain(line).replace("_", " "))
    if YEAR_FIRST.fullmatch(plain) or YEAR_LAST.fullmatch(plain):
        return True
    named = filter(None, (pattern.fullmatch(plain) for pattern in WITH_MONTH_NAME))
    return any(_month_number(match["month"]) for match in named)


def _plain(text: str) -> str:
    text = re.sub("[\u2010-\u2015\u2212]", "-", " ".join(fold(text[:200]).split()))
    return re.sub(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]?", r"\1-\2-\3 ", text)


def _month_number(word: str) -> int | None:
    """The only month that has a name starting with a word."""
    if any(name.startswith(word) for name in MARCH):
        return 3
    months = {number for name, number in _month_names() if name.startswith(word)}
    return months.pop() if len(months) == 1 else None


@functools.cache
def _month_names() -> set[tuple[str, int]]:
    from babel.dates import get_month_names

    return {
        (fold(name), number)
        for locale in LOCALES
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, locale).items()
    }
