"""Reads which records a line says are replaced, wholly or in part.

A whole supersession retires a decision for good. So a line that retires another file's decision
must be plain, and anything more than that makes it partial, which is only reported.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from urllib.parse import unquote

from mnema_features.adr import cjk, outline, words

STRUCK_OUT = re.compile(r"~~[^~]*~~|<(?:del|s)>[^<]*</\w+>|\[ \][^\[]*")
NUMERIC_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?![-\w])")
SUPERSEDED = words.STATUSES["superseded"]
# While a line is read, each of its links is one of these private-use characters.
LINK_MARK, FIRST_LINK_MARK = "[\ue000-\uf8ff]", 0xE000
# The ways to point at a record, best first: a link, a file's name, "SEC-002", "ADR-7", a number.
POINTERS = (
    f"({LINK_MARK})",
    r"(?<![\w./-])([\w./-]+\.(?:md|rst|adoc))\b|(?<![\w-])(\d{3,8}-[^\W\d][\w-]*)",
    r"(?<![\w-])(?!M?ADR-\d)([A-Z][A-Z0-9]{1,15}(?:-[A-Z][A-Z0-9]{0,15}){0,3}-\d{1,5})\b",
    r"(?i:adr)[-_ #]*(\d{1,8})\b",
    BARE_NUMBER := r"(?<![\w./#-])#?(\d{1,8})\b(?!\.\d|%)",
)
# An address points at a record only by the name of its file.
ADDRESS = re.compile(r"<?https?://[^\s<>()]*[^\s<>().,;]>?")
RECORD_FILE = re.compile(r"/([\w.-]+\.(?:md|rst|adoc))>?$")
POINTER = re.compile("|".join(POINTERS))
COUNT = "[1-9][0-9]*"
TICKET = re.compile(r"(?i)\b(?:pr|mr|issue|ticket|pull request) ?#?\d+")
SEPARATOR = re.compile(r"(?:[,&;]|\.\s|\s(?:and|und|et|y|e|en|i|och|og|ja)\s)(?![^()]*\))[\s,]*")
OTHER_RELATION = re.compile(r"related|relates|see|extends|amends|builds on")
DASH_FOR_NONE = re.compile(r"[\s:*]*[-\u2013\u2014]\s*\(")
SECTION = rf"§|{words.PART.pattern} (?:\d|of\b)"
# What follows a pointer and narrows it. A title may hold the same words, so place matters.
NARROWED = re.compile(
    r"[\s,;*_]*\(?(?:in part\b|part(?:ial)?ly|teilweise|except|but only|only\b|for\b.*\bonly\b|§)"
    r"|\s*\([^)]*(?<![-\w])only\)"
)
QUALIFIED = re.compile(rf"['\u2019]s\b|\W*for\b|\s*\([^)]*(?:{SECTION})")
NOT_NARROWING = re.compile(
    r"on|as of|since|from|which|because|entirely|fully|completely|in (?:full|its entirety)"
)
RELATIONS = ("supersedes", "by", "amended by")


def read(text: str, leading: bool = False) -> list[tuple[str, str]]:
    """A line's claims: pairs of a relation and a pointer, which is a file, a number or a title.

    The relations are "by", "supersedes", "partly by", "partly supersedes" and "amended by". With
    `leading`, the line must open with its verb.
    """
    sentence = Sentence(text)
    if not (verb := sentence.verb()):
        return []
    relation, before, after = verb
    opening = words.PARTLY.sub("", words.bare(before))
    if words.MAYBE.search(opening) or (leading and words.PREAMBLE.sub("", opening).strip()):
        return []
    if words.NOBODY.match(words.bare(re.sub(LINK_MARK, "0", after))):
        return []
    partial = words.PARTLY.search(words.bare(before)) or (relation == "by" and _names_part(before))
    partial_relation = relation if relation == "amended by" else f"partly {relation}"
    return [
        (partial_relation if partial or narrowed else relation, pointer)
        for pointer, narrowed in sentence.objects(after, relation)
    ]


class Sentence:
    """A line without its dates, ticket numbers and struck-out text, and with marks for links."""

    def __init__(self, text: str) -> None:
        self.links: list[tuple[str, str]] = []
        text = re.sub(LINK_MARK, "", STRUCK_OUT.sub("", text[: outline.MAX_LINE_CHARS]))
        text = ADDRESS.sub(_file_at, outline.LINK.sub(self._mark, cjk.in_english(text)))
        self.text = NUMERIC_DATE.sub(" ", TICKET.sub(" ", text))

    def verb(self) -> tuple[str, str, str] | None:
        """The line's relation, and its text on either side. "Superseded by" comes first."""
        tokens = list(re.finditer(rf"[^\W_]+|{LINK_MARK}", self.text))
        by_rank: dict[int, tuple[str, str, str]] = {}
        for index, token in enumerate(tokens):
            word = words.fold(token[0])
            passive, active = SUPERSEDED.fullmatch(word), words.SUPERSEDES.fullmatch(word)
            if not (passive or active or words.AMENDED.fullmatch(word)):
                continue
            # In German and French one word has both directions, and a preposition tells which.
            reach = 1 if active else 5
            by = _find_by(tokens[index + 1 : index + 1 + reach]) if passive or not active else None
            if not (by or POINTER.search(self.text, token.end())):
                continue
            relation = "supersedes" if active and not by else "by" if passive else "amended by"
            before, after = self.text[: token.start()], self.text[(by or token).end() :]
            # "Superseded in part by" says what "partly superseded by" does.
            between = words.bare(self.text[token.end() : by.start()]) if by else ""
            if words.PARTLY.search(between) or words.PART.search(between):
                before += " partly"
            rank = -1 if relation == "by" and by else RELATIONS.index(relation)
            by_rank.setdefault(rank, (relation, before, after))
        return by_rank[min(by_rank)] if by_rank else None

    def objects(self, after: str, relation: str) -> Iterator[tuple[str, bool]]:
        """The pointers in the list that follows the verb, and whether each is narrowed."""
        match = POINTER.search(after)
        if not match:
            if title := words.bare(after):
                yield title, False
            return
        gap, active = words.bare(after[: match.start()]), relation == "supersedes"
        if (active and OTHER_RELATION.search(gap)) or DASH_FOR_NONE.match(after):
            return
        start, words_before = match.start(), words.FILLER.sub("", gap).strip()
        if words_before not in ("", "rfc") and _is_bare(
            after[:start] + after[start:].partition("(")[0]
        ):
            # In "replaces Python 2", the number is not a record's.
            yield from () if active else [(words.bare(after), False)]
            return
        while match:
            separator = SEPARATOR.search(after, match.end())
            end = separator.start() if separator else None
            pointer, link_text = self._best_pointer(after[start:end].partition("(")[0], match)
            trailing = re.match(r"\s+([a-z].*)", after[match.end() : end])
            words_after = trailing and not NOT_NARROWING.match(trailing[1])
            # In "replaces 1 of our cron jobs", the number is a count.
            if active and words_after and not words_before and re.fullmatch(COUNT, match[0]):
                return
            rest = re.sub(LINK_MARK, "", after[match.end() :]).lower()
            links_to_part = re.search(f"#|{SECTION}", link_text)
            qualified = words_before or words_after or QUALIFIED.match(rest) or links_to_part
            yield pointer, bool(NARROWED.match(rest) or (active and qualified))
            match = POINTER.match(after, start := separator.end()) if separator else None

    def _best_pointer(self, text: str, first: re.Match[str]) -> tuple[str, str]:
        """The best pointer in a text and, if it is a link, its text and anchor."""
        match = next(filter(None, (re.search(pattern, text) for pattern in POINTERS)), first)
        pointer = next(filter(None, match.groups()))
        if not re.fullmatch(LINK_MARK, pointer):
            return pointer, ""
        link_text, target = self.links[ord(pointer) - FIRST_LINK_MARK]
        file, hash_sign, anchor = unquote(target).partition("#")
        return file.strip(), link_text.lower().replace("#", "") + hash_sign + anchor

    def _mark(self, link: re.Match[str]) -> str:
        """Keep a link, and return its mark. A verb that opens its text stays before the mark."""
        mark = chr(FIRST_LINK_MARK + len(self.links))
        self.links.append((link[1], link[2]))
        verbs = rf"{SUPERSEDED.pattern}(?: \w+)?|{words.SUPERSEDES.pattern}"
        verb = re.match(verbs, words.fold(link[1]))
        return f"{verb[0] if verb else ''} {mark}"


def _file_at(address: re.Match[str]) -> str:
    file = RECORD_FILE.search(address[0])
    return file[1] if file else "elsewhere"


def _is_bare(text: str) -> bool:
    """Whether a text has no better pointer than a number with no leading zero."""
    better = (pattern for pattern in (*POINTERS, r"\b0\d\d") if pattern != BARE_NUMBER)
    return not any(re.search(pattern, text) for pattern in better)


def _find_by(tokens: list[re.Match[str]]) -> re.Match[str] | None:
    """The word for "by", if it comes before any link or "ADR"."""
    leading = takewhile(lambda token: not re.match(rf"{LINK_MARK}|(?i:adr)", token[0]), tokens)
    return next((token for token in leading if words.BY.fullmatch(words.fold(token[0]))), None)


def _names_part(before_verb: str) -> bool:
    """Whether what is said to be superseded is something in the record, not the record."""
    clause = words.bare(re.split(r"[;(,.]", before_verb)[-1])
    subject = words.WHOLE.sub("", words.PREAMBLE.sub("", clause)).strip()
    has_verb = re.search(r"\b(?:is|are|was|were|been)\b", clause)
    return bool(words.PART.search(clause) or (subject and has_verb))
