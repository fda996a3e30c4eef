"""What a status line says."""

import re

from mnema_features.adr import claims, outline, words
from mnema_features.adr.claims import DATED, STRUCK, SUPERSEDED

NOISE = re.compile(r"\[[xX]\]|:[a-z_]+:|<[^<>]*>")
CHOICE = re.compile(r"(?:[|/,>→]|\b(?:or|then|now|but|later|since)\b)\W*$")
UNFILLED = re.compile(rf"{SUPERSEDED.pattern} {words.BY.pattern}(?: {words.NOBODY.pattern}.*)?")


def read(said: list[str]) -> str | None:
    """The one status that some lines state: "unknown" if they are unclear, None if blank."""
    standing = [each for each in said if words.bare(STRUCK.sub("", each))] or said
    # A template's "Superseded by:" is often left in, with nothing after it.
    standing = [each for each in standing if not _unfilled(each)] or standing
    stated = [_one(each) for each in standing if words.bare(each)]
    if not stated:
        return None
    retired = stated[-1] in ("superseded", "deprecated")
    return stated[-1] if retired or len(set(stated)) == 1 else "unknown"


def is_status(said: str) -> bool:
    return len(_plain(said).split()) <= 6 and _one(said) != "unknown"


def _unfilled(said: str) -> bool:
    return bool(UNFILLED.fullmatch(_plain(said))) and not claims.read(said)


def _plain(said: str) -> str:
    return words.bare(_prose(said))


def _prose(said: str) -> str:
    linked = outline.LINK.sub(
        lambda link: link[1] if _starts(words.bare(link[1])) else " ", STRUCK.sub("", said)
    )
    return words.fold(DATED.sub(" ", NOISE.sub(" ", linked))).replace("_", " ")


def _starts(plain: str) -> str | None:
    return next((name for name, known in words.STATUSES.items() if known.match(plain)), None)


def _one(said: str) -> str:
    prose, plain, links = _prose(said), _plain(said), {kind for kind, _ in claims.read(said)}
    first, partly = _starts(plain), words.PARTLY.search(plain)
    if "by" in links:
        return "superseded"
    if "partly by" in links or (partly and SUPERSEDED.search(plain)):
        return "accepted" if first in (None, "superseded") else first
    if not first or "?" in prose or (links and first == "superseded"):
        return "unknown"
    others = (
        match
        for name, known in words.STATUSES.items()
        for match in known.finditer(prose)
        if name != first and not (links and name == "superseded")
    )
    unsure = any(CHOICE.search(prose[: match.start()]) for match in others)
    undone = first == "accepted" and words.UNDONE.search(plain)
    return "unknown" if unsure or undone or (partly and not links) else first
