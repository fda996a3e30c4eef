"""Finds a record's own metadata: in labels, bullets, tables and sections."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mnema_features.adr import claims, outline, status, words
from mnema_features.adr.outline import Line

LABELS = {
    "status": words.STATUS,
    "date": words.DATE,
    "other date": words.OTHER_DATE,
    "title": words.TITLE,
}
LABELLED = re.compile(r"([^:\uff1a]{1,40})[:\uff1a](.*)|\*\*([^*]{1,40})\*\*(.*)")
DASHED = re.compile(r"(.{1,40}?) [-=\u2013\u2014] (.*)")
BREAK = re.compile(r"\||<br ?/?>|[·•]|(?<=[\w.,;]) (?=\*\*[^*]{1,30}(?::\*\*|\*\*:))")
# A verb whose objects are the bullets below it.
LISTING = re.compile(rf"{words.SUPERSEDES.pattern}|{claims.SUPERSEDED.pattern} {words.BY.pattern}")
RULE = re.compile(r"(?=.*\|)(?=.*-)[|: -]+")


class Field(NamedTuple):
    """`rows` are the source lines that say nothing else."""

    name: str
    value: str
    rows: tuple[int, ...] = ()


def label(said: str) -> str | None:
    plain = words.bare(said).lstrip("0123456789 ")
    return next((name for name, known in LABELS.items() if known.fullmatch(plain)), None)


def from_front(front: dict[str, str]) -> Iterator[Field]:
    for key, value in front.items():
        value = " ".join(value[:1000].split())
        if name := label(key):
            yield Field(name, value)
        elif value and claims.read(said := f"{words.bare(key)} {value}"):
            yield Field("link", said)


def from_body(lines: list[Line]) -> Iterator[Field]:
    """Labels count above the first section of prose. Further down they are examples."""
    top = min((line.level for line in lines if line.level > 1), default=2)
    head, place, verb = True, "head", ""
    waiting: Field | None = None
    columns: list[str | None] = []
    for at, line in enumerate(lines):
        rows, plain = tuple(line.span), words.bare(line.text)
        if line.level:
            waiting, columns, place, verb = None, [], "", ""
            own = head or line.level <= top
            if own and (name := label(line.text)):
                waiting, place = Field(name, "", rows), name
            elif head and (found := _labelled(line.text)):
                yield found._replace(rows=rows)
                place = "head"
            elif head and words.METADATA.fullmatch(plain):
                place = "head"
            else:
                head, place = False, "links" if own and words.LINKS.fullmatch(plain) else ""
            continue
        if not place or RULE.fullmatch(line.text):
            continue
        if verb and line.bullet and claims.POINTER.match(outline.LINK.sub("0", line.text)):
            yield Field("link", f"{verb} {line.text}")
            continue
        verb = plain if LISTING.fullmatch(plain) and "](" not in line.text else ""
        cells = [cell.strip() for cell in BREAK.split(line.text.strip("|"))]
        names = [label(cell) for cell in cells]
        if place == "links":
            if claims.read(line.text, leading=True):
                yield _link(line.text, rows)
        elif columns and len(cells) == len(columns):
            known = zip(columns, cells, strict=True)
            yield from (Field(name, cell, rows * all(columns)) for name, cell in known if name)
        elif _is_header(names, lines[at + 1 : at + 2]):
            columns, waiting = names, None
        elif names[0] and len(cells) == 1:
            waiting = Field(names[0], "", rows)
        elif names[0]:
            yield Field(names[0], " | ".join(cells[1:]), rows)
        elif any(pairs := [_labelled(cell) for cell in cells]):
            if (first := pairs[0]) and first.name == "status":
                offered = [first.value, *filter(status.is_status, cells[1:])]
                pairs[0] = first._replace(value=" | ".join(offered))
            yield from (each._replace(rows=rows * all(pairs)) for each in pairs if each)
        elif waiting:
            yield Field(waiting.name, line.text.lstrip(": "), waiting.rows + rows)
            waiting = None
        elif claims.read(line.text, leading=place != "status"):
            yield _link(line.text, rows)
        elif place == "status" and status.is_status(line.text):
            yield Field("status", line.text, rows)


def _is_header(names: list[str | None], following: list[Line]) -> bool:
    ruled = any(RULE.fullmatch(line.text) for line in following)
    return ruled and (any(names[1:]) or (len(names) > 2 and any(names)))


def _link(said: str, rows: tuple[int, ...]) -> Field:
    # A weak link or a whole sentence has no other place in the record, so its line stays.
    whole = all(kind in ("by", "supersedes") for kind, _ in claims.read(said))
    bare = whole and not words.PREAMBLE.match(words.bare(said))
    return Field("link", said, rows * bare)


def _labelled(said: str) -> Field | None:
    for pattern in (LABELLED, DASHED):
        if match := pattern.fullmatch(said):
            key, value = (each for each in match.groups() if each is not None)
            if name := label(key):
                return Field(name, value.strip("*_: "))
    return None
