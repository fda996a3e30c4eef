"""What a status line says, and which records it points at."""

import re
from urllib.parse import unquote

from mnema.features.adr import outline, words

STRUCK = re.compile(r"~~[^~]*~~|<(?:del|s)>[^<]*</\w+>|\[ \][^\[]*")
NOISE = re.compile(r"\[[xX]\]|:[a-z_]+:|<[^<>]*>")
DATED = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?![-\w])")
CHOICE = re.compile(r"(?:[|/,>→]|\b(?:or|then|now|but|later|since)\b)\W*$")
SUPERSEDED = words.STATUSES["superseded"]
VERB = rf"(?:{SUPERSEDED.pattern}|{words.SUPERSEDES.pattern})(?: {words.BY.pattern})?"
NOBODY = re.compile(rf"{VERB} {words.NOBODY.pattern}")
UNFILLED = re.compile(rf"{SUPERSEDED.pattern} {words.BY.pattern}(?: {words.NOBODY.pattern}.*)?")
# What narrows a link to part of a record. A title may hold the same words, so place matters.
NARROWED = re.compile(
    rf"§|{words.PART.pattern} (?:\d|of\b)|{words.PART.pattern}.* {SUPERSEDED.pattern}"
    r"|(?<![-\w])only\W*$|(?<![-\w])only (?:for|in|as|where|when)\b|\bexcept (?:for|in|the)\b"
    rf"|{words.SUPERSEDES.pattern}\W+(?!(?:\w+ ){{0,2}}decisions? )(?:[^\W\d]+ )+(?:of|in|from) +"
    r"(?:adr|#|\d|$)"
)


def read(said: list[str]) -> str | None:
    """The one status that some lines state: "unknown" if they are unclear, None if blank."""
    standing = [each for each in said if words.bare(STRUCK.sub("", each))] or said
    # A template's "Superseded by:" is often left in, with nothing after it.
    standing = [each for each in standing if not UNFILLED.fullmatch(_marked(each))] or standing
    stated = [_one(each) for each in standing if words.bare(each)]
    if not stated:
        return None
    retired = stated[-1] in ("superseded", "deprecated")
    return stated[-1] if retired or len(set(stated)) == 1 else "unknown"


def is_status(said: str) -> bool:
    return len(_plain(said).split()) <= 6 and _one(said) != "unknown"


def relation(said: str, leading: bool = False) -> str | None:
    """One of "by", "supersedes", "partly by", "partly supersedes" and "amended by", or None."""
    plain = _plain(said)
    passive, active = SUPERSEDED.search(plain), words.SUPERSEDES.search(plain)
    by = passive and words.BY.search(" ".join(plain[passive.end() :].split()[:5]))
    # German and French have one word for both directions, and only a preposition tells them apart.
    if active and passive and active.span() == passive.span():
        by = words.BY.match(plain[passive.end() + 1 :])
    verb = passive if by else active or passive or words.AMENDED.search(plain)
    if not verb or not pointers(said) or NOBODY.search(_marked(said)):
        return None
    before = words.PARTLY.sub("", plain[: verb.start()])
    if words.MAYBE.search(before) or (leading and words.PREAMBLE.sub("", before).strip()):
        return None
    if verb.re is words.AMENDED:
        return "amended by"
    kind = "supersedes" if verb is active else "by"
    return f"partly {kind}" if _partial(said) else kind


def pointers(said: str) -> list[str]:
    """File names, or else numbers, or else a title."""
    said = STRUCK.sub("", said)
    if targets := [unquote(target) for _, target in outline.LINK.findall(said)]:
        return [target.partition("#")[0].strip() for target in targets]
    if names := re.findall(r"(?<![\w./-])[\w./-]+\.md\b|\b\d{3,8}-[^\W\d][\w-]*", said):
        return names
    undated = DATED.sub("", said)
    numbers = re.findall(r"(?i)(?:adr|#)[-_ #]*(\d{1,8})\b", undated)
    if numbers := numbers or re.findall(r"(?<![\w.])(\d{1,8})\b", undated):
        return numbers
    by = words.BY.search(plain := words.bare(undated))
    return [plain[by.end() + 1 :]] if by and plain[by.end() :] else []


def _partial(said: str) -> bool:
    return bool(words.PARTLY.search(_plain(said)) or NARROWED.search(_prose(said)))


def _marked(said: str) -> str:
    """Plain words, with a number in the place of each link."""
    return words.bare(outline.LINK.sub(" 0 ", STRUCK.sub("", said)))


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
    prose, plain, link = _prose(said), _plain(said), relation(said)
    first = _starts(plain)
    if link == "partly by" or (words.PARTLY.search(plain) and SUPERSEDED.search(plain)):
        return "accepted" if first in (None, "superseded") else first
    if link == "by":
        return "superseded"
    if not first or "?" in prose or (link == "supersedes" and first == "superseded"):
        return "unknown"
    others = (
        match
        for name, known in words.STATUSES.items()
        for match in known.finditer(prose)
        if name != first and not (link and name == "superseded")
    )
    unsure = any(CHOICE.search(prose[: match.start()]) for match in others)
    partial = words.PARTLY.search(plain) and link != "partly supersedes"
    undone = first == "accepted" and words.UNDONE.search(plain)
    return "unknown" if unsure or partial or undone else first
