"""Which records a line says are replaced, wholly or in part.

A whole supersession retires a decision for good. So a line that retires another file's decision
must be plain, and anything more than that makes it partial, which is only reported.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from urllib.parse import unquote

from mnema_features.adr import outline, words

STRUCK = re.compile(r"~~[^~]*~~|<(?:del|s)>[^<]*</\w+>|\[ \][^\[]*")
DATED = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?![-\w])")
SUPERSEDED = words.STATUSES["superseded"]
# While a line is read, each of its links is one of these characters.
MARK, FIRST_MARK = "[\ue000-\uf8ff]", 0xE000
# The best kind of pointer first.
POINTERS = (
    f"({MARK})",
    r"(?<![\w./-])([\w./-]+\.md)\b|\b(\d{3,8}-[^\W\d][\w-]*)",
    r"(?i:adr|#)[-_ #]*(\d{1,8})\b",
    r"(?<![\w.])(\d{1,8})\b",
)
POINTER = re.compile("|".join(POINTERS))
TICKET = re.compile(r"(?i)\b(?:pr|mr|issue|ticket|pull request) ?#?\d+")
BETWEEN = re.compile(r"(?:[,&;]|\.\s|\s(?:and|und|et|y|e|en|i|och|og|ja)\s)(?![^()]*\))[\s,]*")
ASIDE = re.compile(r"related|relates|see|extends|amends|builds on")
SHARE = rf"§|{words.PART.pattern} (?:\d|of\b)"
# What follows a pointer and narrows it. A title may hold the same words, so place matters.
NARROWED = re.compile(
    r"[\s,;*_]*\(?(?:in part\b|part(?:ial)?ly|teilweise|except|but only|only\b|for\b.*\bonly\b|§)"
    r"|\s*\([^)]*(?<![-\w])only\)"
)
QUALIFIED = re.compile(rf"['\u2019]s\b|\W*for\b|\s*\([^)]*(?:{SHARE})")
HARMLESS = re.compile(
    r"on|as of|since|from|which|because|entirely|fully|completely|in (?:full|its entirety)"
)
RANKS = ("supersedes", "by", "amended by")

Claim = tuple[str, str]


def read(said: str, leading: bool = False) -> list[Claim]:
    """Pairs of a relation and a pointer, which is a file's name, a number or a title.

    The relations are "by", "supersedes", "partly by", "partly supersedes" and "amended by". With
    `leading`, the line must open with its verb.
    """
    line = Line(said)
    if not (found := line.verb()):
        return []
    kind, before, after = found
    lead = words.PARTLY.sub("", words.bare(before))
    rest = words.PREAMBLE.sub("", lead).strip()
    nobody = words.NOBODY.match(words.bare(re.sub(MARK, "0", after)))
    if words.MAYBE.search(lead) or (leading and rest) or nobody:
        return []
    clause = words.bare(re.split(r"[;(,.]", before)[-1])
    partial = bool(words.PARTLY.search(words.bare(before))) or (kind == "by" and _of_a_part(clause))
    return [
        (f"partly {kind}" if (partial or some) and kind != "amended by" else kind, pointer)
        for pointer, some in line.objects(after, kind)
    ]


class Line:
    def __init__(self, said: str) -> None:
        self.links: list[tuple[str, str]] = []
        bare = re.sub(MARK, "", STRUCK.sub("", said[: outline.LONGEST_LINE]))
        self.text = DATED.sub(" ", TICKET.sub(" ", outline.LINK.sub(self._mark, bare)))

    def verb(self) -> tuple[str, str, str] | None:
        """The line's relation, and its text on either side. "Superseded by" comes first."""
        spots = list(re.finditer(rf"[^\W_]+|{MARK}", self.text))
        found = []
        for at, spot in enumerate(spots):
            word = words.fold(spot[0])
            passive, active = SUPERSEDED.fullmatch(word), words.SUPERSEDES.fullmatch(word)
            if not (passive or active or words.AMENDED.fullmatch(word)):
                continue
            # In German and French one word has both directions, and a preposition tells which.
            near = spots[at + 1 : at + (2 if active else 6)] if passive or not active else []
            near = [*takewhile(lambda each: not re.match(rf"{MARK}|(?i:adr)", each[0]), near)]
            by = next((each for each in near if words.BY.fullmatch(words.fold(each[0]))), None)
            if not (by or POINTER.search(self.text, spot.end())):
                continue
            kind = "supersedes" if active and not by else "by" if passive else "amended by"
            # "Superseded in part by" says what "partly superseded by" does.
            within = words.bare(self.text[spot.end() : by.start()]) if by else ""
            narrowed = words.PARTLY.search(within) or words.PART.search(within)
            before = self.text[: spot.start()] + " partly" * bool(narrowed)
            rank = 0 if kind == "by" and by else RANKS.index(kind) + 1
            found.append((rank, kind, before, self.text[(by or spot).end() :]))
        return min(found, key=lambda each: each[0])[1:] if found else None

    def objects(self, after: str, kind: str) -> Iterator[tuple[str, bool]]:
        """The pointers in the list that follows the verb, and whether each is narrowed."""
        first = POINTER.search(after)
        if not first:
            if title := words.bare(after):
                yield title, False
            return
        gap, active = words.bare(after[: first.start()]), kind == "supersedes"
        if (active and ASIDE.search(gap)) or re.match(r"[\s:*]*[-\u2013\u2014]\s*\(", after):
            return
        start, vague = first.start(), active and bool(words.FILLER.sub("", gap).strip())
        while first:
            end = BETWEEN.search(after, first.end())
            piece, rest = after[start : end.start() if end else None], after[first.end() :]
            pointer, shown = self._best(piece.partition("(")[0] or piece)
            loose = re.match(r"\s+([a-z].*)", after[first.end() : end.start() if end else None])
            wordy = bool(loose and not HARMLESS.match(loose[1]))
            if active and wordy and not vague and re.fullmatch("[1-9][0-9]*", first[0]):
                return
            rest = re.sub(MARK, "", rest).lower()
            strict = vague or wordy or QUALIFIED.match(rest) or re.search(f"#|{SHARE}", shown)
            yield pointer, bool(NARROWED.match(rest) or (active and strict))
            first = POINTER.match(after, start := end.end()) if end else None

    def _best(self, piece: str) -> tuple[str, str]:
        """A pointer and, if it is a link, its text and anchor."""
        found = next(filter(None, (re.search(each, piece) for each in POINTERS)))
        pointer = next(filter(None, found.groups()))
        if not re.fullmatch(MARK, pointer):
            return pointer, ""
        text, target = self.links[ord(pointer) - FIRST_MARK]
        file, *anchor = unquote(target).partition("#")
        return file.strip(), text.lower().replace("#", "") + "".join(anchor)

    def _mark(self, link: re.Match[str]) -> str:
        """A verb inside a link's text stays outside its mark."""
        self.links.append((link[1], link[2]))
        lead = re.match(
            rf"{SUPERSEDED.pattern}(?: \w+)?|{words.SUPERSEDES.pattern}", words.fold(link[1])
        )
        return f"{lead[0] if lead else ''} {chr(FIRST_MARK + len(self.links) - 1)}"


def _of_a_part(clause: str) -> bool:
    """Whether what is said to be superseded is something in the record, not the record."""
    subject = words.WHOLE.sub("", words.PREAMBLE.sub("", clause)).strip()
    return bool(
        words.PART.search(clause)
        or (subject and re.search(r"\b(?:is|are|was|were|been)\b", clause))
    )
