"""Reads what a record is called: its title, its number and its own id."""

import re
from typing import NamedTuple

from mnema_features.adr import outline, words

TITLE_NUMBER = re.compile(
    r"(?i)\[?(?:(?:m?adr|decision)[-_ #]*(\d{1,8})\]?(?:\s*[-.:)\u2013\u2014\uff1a·]\s*|\s+)"
    r"|(\d{1,5})\]?\s*[-.:)\u2013\u2014]\s+|(0\d{2,4})\]?\s+|adr\s*:\s*)(?=\S)"
)
FILE_NUMBER = re.compile(r"(?i)(?!\d{4}-\d\d-\d\d)(?:(?:m?adr|decision)[-_ ]*)?(\d{1,5})(?![^\W_])")
FILE_DATE = re.compile(r"\d{4}-\d\d-\d\d(?!\d)")
OWN_ID = re.compile(r"(?ai)([a-z][a-z0-9]{1,15}(?:[-_][a-z][a-z0-9]{0,15}){0,3})[-_](\d{1,5})")
TITLE_ID = re.compile(rf"{OWN_ID.pattern.removeprefix('(?ai)')}|(rfc) ?#?(\d{{1,5}})", re.A | re.I)
AFTER_ID = re.compile(r"\]\s*[-:]?\s*|\s*[:\uff1a·]\s*|\.?\s+(?:[-\u2013\u2014|]\s+)?")
# The last word of an id that can only be a record's.
RECORD = re.compile(r"(?i)(?:.*[-_])?(?:m?adr|rfc|dr)")
BOILERPLATE = re.compile(
    r"(?i)(?:(?:(?:architectur(?:e|al)|design|technical) )?decision(?: record)?(?: \(adr\))?"
    r"|m?adr|rfc)\s*(?:[:\uff1a]|\s[-\u2013\u2014]\s)\s*(?=\S)|\[(?:adr|rfc)\]:?\s+(?=\S)"
)
MAX_NUMBER = 99_999


class Names(NamedTuple):
    """A record's title without its id, and that id as it is spelt, such as "SEC-002".

    `rest` is the file's name without the id or date that opens it. A record is `marked` if its
    number or id shows that it is one.
    """

    title: str
    number: int | None
    own_id: str | None
    rest: str
    marked: bool


def read(heading: str, stem: str, stated_id: str = "") -> Names:
    """The names in a record's heading, its file's name and its `id` field."""
    title = BOILERPLATE.sub("", title, 1) if BOILERPLATE.match(title := _plain(heading)) else title
    in_file, stated = _id_in_name(stem), OWN_ID.fullmatch(stated_id.strip("` "))
    own_id, in_title = stated[0] if stated else in_file, None
    if prefix := TITLE_NUMBER.match(title):
        title = _plain(title[prefix.end() :])
    elif in_title := _id_in_title(title, stated[0] if stated else stem):
        own_id, title = own_id or in_title[0], _plain(in_title[1])
    if boilerplate := BOILERPLATE.match(title):
        title = title[boilerplate.end() :]
    numbered = FILE_NUMBER.match(stem)
    digits = [one for match in (numbered, prefix) if match for one in match.groups() if one]
    digits = [one for one in digits if int(one) <= MAX_NUMBER]
    marked = bool(digits or in_title or (own_id and RECORD.fullmatch(own_id.rpartition("-")[0])))
    own_id = own_id or (f"ADR-{digits[0]}" if digits else None)
    number = int(digits[0] if digits else re.split("[-_]", own_id)[-1]) if own_id else None
    opening = numbered or FILE_DATE.match(stem)
    rest = stem[opening.end() if opening else len(in_file or "") :]
    return Names(title, number, own_id and own_id.upper().replace("_", "-"), rest, marked)


def from_file(rest: str) -> str:
    """A title made of a file's name."""
    title = " ".join(re.split(r"[-_\s]+", rest.strip("-_. ")))
    return title[:1].upper() + title[1:] if words.bare(title) else ""


def _plain(title: str) -> str:
    return re.sub(r"^\*\*([^*]+)\*\*", r"\1", outline.unlinked(title)).strip()


def _is_surely_an_id(prefix: str, digits: str) -> bool:
    """Whether some letters and a number name a record, unlike "UTF-8" or "ISO-8601"."""
    return bool(RECORD.fullmatch(prefix) or digits.startswith("0"))


def _id_in_name(stem: str) -> str | None:
    found = OWN_ID.match(stem)
    if not found or FILE_NUMBER.match(stem) or re.match(r"[^\W_]|-\d\d-\d\d", stem[found.end() :]):
        return None
    is_a_phrase = not found[1].isupper() and re.search("[-_]", found[1])
    is_sure = RECORD.fullmatch(found[1]) if is_a_phrase else _is_surely_an_id(found[1], found[2])
    return found[0] if is_sure else None


def _id_in_title(title: str, elsewhere: str) -> tuple[str, str] | None:
    """The id that opens a title, and the words after it. `elsewhere` may open with the same."""
    found = TITLE_ID.match(title, int(title.startswith("[")))
    gap = found and AFTER_ID.match(title, found.end())
    if not (found and gap):
        return None
    prefix, digits = filter(None, found.groups())
    agrees = f"{words.bare(elsewhere)} ".startswith(f"{words.bare(prefix)} {digits} ")
    # "RFC 7807 for errors" is about another body's document.
    is_sure = digits.startswith("0") or (gap[0].strip() and (agrees or RECORD.fullmatch(prefix)))
    return (f"{prefix}-{digits}", title[gap.end() :]) if is_sure else None
