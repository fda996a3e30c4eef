"""Dates as people type them."""

import datetime
import re

from mnema_features.adr.words import fold

NAMES = (
    "january januar janner janvier enero janeiro gennaio januari stycznia styczen tammikuuta",
    "february februar fevrier febrero fevereiro febbraio februari lutego luty helmikuuta",
    "march marz maerz mrz mars marzo marco maart mrt marca marzec marts maaliskuuta",
    "april avril abril aprile kwietnia kwiecien huhtikuuta",
    "may mai mayo maio maggio mei maja maj toukokuuta",
    "june juni juin junio junho giugno czerwca czerwiec kesakuuta",
    "july juli juillet julio julho luglio lipca lipiec heinakuuta",
    "august aout agosto augustus augusti sierpnia sierpien elokuuta",
    "september septembre septiembre setiembre setembro settembre wrzesnia wrzesien syyskuuta",
    "october oktober octobre octubre outubro ottobre pazdziernika pazdziernik lokakuuta",
    "november novembre noviembre novembro listopada marraskuuta",
    "december dezember decembre diciembre dezembro dicembre desember grudnia grudzien joulukuuta",
)
DAY, YEAR = r"(\d{1,2})(?:st|nd|rd|th|er|o|:e)?", r"(\d{4})"
GAP = r"[\s.,/°-]*(?:(?:of|del?) )?"
YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})(?:[-/. ] ?(\d\d?)[-/. ] ?(\d\d?)|(\d\d)(\d\d))(?!\d)")
YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4})(?!\d)")
NAMED = (
    (re.compile(rf"(?<!\d){DAY}{GAP}([a-z]{{3,}}){GAP}{YEAR}(?!\d)"), (3, 2, 1)),
    (re.compile(rf"\b([a-z]{{3,}}){GAP}{DAY}\b{GAP}{YEAR}(?!\d)"), (3, 1, 2)),
    (re.compile(rf"(?<!\d){YEAR}{GAP}([a-z]{{3,}}){GAP}{DAY}(?!\d)"), (1, 2, 3)),
)


def read(said: str) -> str:
    """The first date in a text, as YYYY-MM-DD. Raises ValueError, saying why, if none is sure."""
    said = re.sub("[\u2010-\u2015\u2212]", "-", " ".join(fold(said[:200]).split()))
    found: list[tuple[int, int, int, int]] = []
    if match := YEAR_FIRST.search(said):
        found.append((match.start(), *_three(*filter(None, match.groups()))))
    for pattern, order in NAMED:
        if (match := pattern.search(said)) and (month := _month(match[order[1]])):
            found.append((match.start(), int(match[order[0]]), month, int(match[order[2]])))
    if (match := YEAR_LAST.search(said)) and all(match.start() < each[0] for each in found):
        year, month, day = _three(match[4], match[3], match[1])
        if month > 12:
            day, month = month, day
        # Dots put the day first wherever they are used; slashes and dashes do not.
        elif day <= 12 and day != month and match[2] != ".":
            raise ValueError("is ambiguous: the day or the month may come first")
        found.append((match.start(), year, month, day))
    if not found:
        raise ValueError("is not a whole date with a four-digit year")
    try:
        return datetime.date(*min(found)[1:]).isoformat()
    except ValueError:
        raise ValueError("is not in the calendar") from None


def _three(year: str, month: str, day: str) -> tuple[int, int, int]:
    return int(year), int(month), int(day)


def _month(word: str) -> int | None:
    fits = [number for number, names in enumerate(NAMES, 1) if f" {word}" in f" {names}"]
    # Finnish November also starts with "mar".
    return fits[0] if len(fits) == 1 or word == "mar" else None
