"""Reads the status that a record states."""

import re

from mnema_features.adr import cjk, claims, outline, words
from mnema_features.adr.claims import NUMERIC_DATE, STRUCK_OUT, SUPERSEDED

DECORATION = re.compile(r"\[[xX]\]|:[a-z_]+:|<[^<>]*>")
# What ends the text before a second status, when that one is a choice or a later change.
CHOICE = re.compile(r"(?:[|/,>→]|\b(?:or|then|now|but|later|since)\b)\W*$")
UNFILLED = re.compile(rf"{SUPERSEDED.pattern} {words.BY.pattern}(?: {words.NOBODY.pattern}.*)?")
MAX_STATUS_WORDS = 6


def read(lines: list[str]) -> str | None:
    """The one status that some lines state: "unknown" if they are unclear, None if blank."""
    lines = [line for line in lines if words.bare(STRUCK_OUT.sub("", line))] or lines
    # A template's "Superseded by:" is often left in, with nothing after it.
    lines = [line for line in lines if not _is_unfilled(line)] or lines
    stated = [_line_status(line) for line in lines if words.bare(line)]
    if not stated:
        return None
    retired = stated[-1] in ("superseded", "deprecated")
    return stated[-1] if retired or len(set(stated)) == 1 else "unknown"


def is_status(line: str) -> bool:
    """Whether a line with no label is a short, clear status."""
    is_short = len(words.bare(_prose(line)).split()) <= MAX_STATUS_WORDS
    return is_short and _line_status(line) != "unknown"


def _is_unfilled(line: str) -> bool:
    return bool(UNFILLED.fullmatch(words.bare(_prose(line)))) and not claims.read(line)


def _prose(line: str) -> str:
    """A line, folded, without decoration, dates, struck-out text or links to other records."""
    line = cjk.in_english(STRUCK_OUT.sub("", line))
    line = outline.LINK.sub(lambda link: link[1] if _opening_status(link[1]) else " ", line)
    return words.fold(NUMERIC_DATE.sub(" ", DECORATION.sub(" ", line))).replace("_", " ")


def _opening_status(text: str) -> str | None:
    plain = words.bare(text)
    return next((name for name, pattern in words.STATUSES.items() if pattern.match(plain)), None)


def _line_status(line: str) -> str:
    prose, relations = _prose(line), {relation for relation, _ in claims.read(line)}
    plain = words.bare(prose)
    first, partly = _opening_status(prose), words.PARTLY.search(plain)
    if "by" in relations:
        return "superseded"
    if "partly by" in relations or (partly and SUPERSEDED.search(plain)):
        return "accepted" if first in (None, "superseded") else first
    if not first or "?" in prose or (relations and first == "superseded"):
        return "unknown"
    other_statuses = (
        match
        for name, pattern in words.STATUSES.items()
        for match in pattern.finditer(prose)
        if name != first and not (relations and name == "superseded")
    )
    unsure = any(CHOICE.search(prose[: match.start()]) for match in other_statuses)
    undone = first == "accepted" and words.UNDONE.search(plain)
    return "unknown" if unsure or undone or (partly and not relations) else first
