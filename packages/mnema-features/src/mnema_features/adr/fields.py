"""Finds a record's own metadata: in labels, bullets, tables and sections."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from mnema_features.adr import claims, dates, outline, status, words
from mnema_features.adr.outline import Line

LABELS = {
    "status": words.STATUS,
    "date": words.DATE,
    "other date": words.OTHER_DATE,
    "start date": words.START_DATE,
    "title": words.TITLE,
    "id": words.ID,
}
# A label may be given in two languages, as in "状态 (Status)".
WHOLE_LABELS = {name: re.compile(rf"(?:{one.pattern} ?){{1,2}}") for name, one in LABELS.items()}
ANY_LABEL = re.compile(r"\||[^:\uff1a]{1,30}(?::\W|:$|\uff1a)")
# An editor wraps no line that is shorter.
WRAPPED_CHARS = 60
COLON_PAIR = re.compile(r"([^:\uff1a]{1,40})[:\uff1a](.*)|\*\*([^*]{1,40})\*\*(.*)")
DASH_PAIR = re.compile(r"(.{1,40}?) [-=\u2013\u2014] (.*)")
CELL_BREAK = re.compile(r"\||<br ?/?>|[·•]|(?<=[\w.,;]) (?=\*\*[^*]{1,30}(?::\*\*|\*\*:))")
# A verb whose objects are the bullets below it.
LISTING = re.compile(rf"{words.SUPERSEDES.pattern}|{claims.SUPERSEDED.pattern} {words.BY.pattern}")
TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[|: -]+")


class Field(NamedTuple):
    """A piece of metadata: a key of LABELS, "bare date" or "link".

    `rows` are lines that say nothing else.
    """

    name: str
    value: str
    rows: tuple[int, ...] = ()


def label(text: str) -> str | None:
    """The name of the field that a text is the label of."""
    plain = words.bare(text).lstrip("0123456789 ")
    return next((name for name, pattern in WHOLE_LABELS.items() if pattern.fullmatch(plain)), None)


def header(lines: list[Line]) -> list[Line]:
    """The lines above the first section of prose."""
    return list(takewhile(lambda line: not line.level or _is_of_header(line.text), lines))


def _is_of_header(heading: str) -> bool:
    return bool(
        label(heading) or _labelled(heading) or words.METADATA.fullmatch(words.bare(heading))
    )


def from_front(front_matter: dict[str, str]) -> Iterator[Field]:
    """The fields in front matter."""
    for key, value in front_matter.items():
        value = " ".join(value[: outline.MAX_LINE_CHARS].split())
        if name := label(key):
            yield Field(name, value)
        elif stage := _stage(key, value):
            yield stage
        elif value and claims.read(sentence := f"{words.bare(key)} {value}"):
            yield Field("link", sentence)


def from_body(lines: list[Line]) -> Iterator[Field]:
    """The fields in a body. Labels below the first section of prose are examples, not fields."""
    lines = _unwrapped(lines)
    top_level = min((line.level for line in lines if line.level > 1), default=2)
    # `section` is "head", "links", the name of a field, or empty in prose.
    in_head, section, list_verb = True, "head", ""
    open_label: Field | None = None
    columns: list[str | None] = []
    for index, line in enumerate(lines):
        rows, plain = tuple(line.span), words.bare(line.text)
        if line.level:
            open_label, columns, section, list_verb = None, [], "", ""
            is_main = in_head or line.level <= top_level
            if is_main and (name := label(line.text)):
                open_label, section = Field(name, "", rows), name
            elif in_head and (field := _labelled(line.text)):
                yield field._replace(rows=rows)
                section = "head"
            elif in_head and (words.METADATA.fullmatch(plain) or _is_subtitle(lines, index)):
                section = "head"
            else:
                in_head = False
                section = "links" if is_main and words.LINKS.fullmatch(plain) else ""
            continue
        if not section or TABLE_RULE.fullmatch(line.text):
            continue
        if list_verb and line.bullet and claims.POINTER.match(outline.LINK.sub("0", line.text)):
            yield Field("link", f"{list_verb} {line.text}")
            continue
        list_verb = plain if LISTING.fullmatch(plain) and "](" not in line.text else ""
        cells = [cell.strip() for cell in CELL_BREAK.split(line.text.strip("|"))]
        names = [label(cell) for cell in cells]
        if section == "links":
            if claims.read(line.text, leading=True):
                yield _link(line.text, rows)
        elif columns and len(cells) == len(columns):
            for name, cell in zip(columns, cells, strict=True):
                if name:
                    yield Field(name, cell, rows if all(columns) else ())
        elif _is_table_header(names, lines[index + 1 : index + 2]):
            columns, open_label = names, None
        elif names[0] and len(cells) == 1:
            open_label = Field(names[0], "", rows)
        elif names[0]:
            yield Field(names[0], " | ".join(cells[1:]), rows)
        elif labelled := _labelled_cells(cells, rows):
            yield from labelled
        elif open_label:
            yield Field(open_label.name, line.text.lstrip(": "), open_label.rows + rows)
            open_label = None
        elif in_head and dates.stands_alone(line.text):
            yield Field("bare date", line.text)
        elif claims.read(line.text, leading=section != "status"):
            yield _link(line.text, rows)
        elif section == "status" and status.is_status(line.text):
            yield Field("status", line.text, rows)


def _unwrapped(lines: list[Line]) -> list[Line]:
    """The lines, with each sentence that runs over several of them made one."""
    found: list[Line] = []
    for line in lines:
        if line.follows and found and _runs_on(found[-1].text, line.text):
            first = found.pop()
            span = range(first.span.start, line.span.stop)
            line = first._replace(span=span, text=f"{first.text} {line.text}")
        found.append(line)
    return found


def _runs_on(before: str, after: str) -> bool:
    if len(before) > outline.MAX_LINE_CHARS or before.startswith("|") or label(before):
        return False
    if before.count("[") > before.count("]"):
        return True
    if ANY_LABEL.match(outline.LINK.sub("x" * 31, after)) or _labelled(after):
        return False
    if before.endswith(",") or words.LEFT_OPEN.fullmatch(words.bare(before.rpartition(" ")[2])):
        return not (before.endswith(":") and status.is_status(after))
    if before.endswith((".", "\\")) or label(after):
        return False
    return after[:1].islower() or (len(before) > WRAPPED_CHARS and not claims.read(after, True))


def _stage(key: str, value: str) -> Field | None:
    """The status that an RFC gives as its stage. Other pages have stages of other kinds."""
    if not words.STAGE.fullmatch(words.bare(key)):
        return None
    if words.LATER_STAGES.fullmatch(words.bare(value)):
        return Field("status", "accepted")
    return Field("status", value) if status.is_status(value) else None


def _is_subtitle(lines: list[Line], index: int) -> bool:
    """Whether a heading stands between the title and a table, and opens no section of prose."""
    is_section = words.SECTION.fullmatch(words.bare(lines[index].text))
    return not (index or is_section) and any(line.text.startswith("|") for line in lines[1:2])


def _is_table_header(names: list[str | None], following: list[Line]) -> bool:
    ruled = any(TABLE_RULE.fullmatch(line.text) for line in following)
    return ruled and (any(names[1:]) or (len(names) > 2 and any(names)))


def _link(text: str, rows: tuple[int, ...]) -> Field:
    # A weak link or a whole sentence has no other place in the record, so its line stays.
    whole = all(relation in ("by", "supersedes") for relation, _ in claims.read(text))
    return Field("link", text, rows if whole and not words.PREAMBLE.match(words.bare(text)) else ())


def _labelled_cells(cells: list[str], rows: tuple[int, ...]) -> list[Field]:
    """The fields of a line such as "Status: Proposed | Accepted | Date: 2024-03-14"."""
    found = [_labelled(cell) for cell in cells]
    if (first := found[0]) and first.name == "status":
        choices = [first.value, *filter(status.is_status, cells[1:])]
        found[0] = Field("status", " | ".join(choices))
    return [field._replace(rows=rows if all(found) else ()) for field in found if field]


def _labelled(text: str) -> Field | None:
    for pattern in (COLON_PAIR, DASH_PAIR):
        if match := pattern.fullmatch(text):
            key, value = (group for group in match.groups() if group is not None)
            if name := label(key):
                return Field(name, value.strip("*_: "))
            if stage := _stage(key, value):
                return stage
    return None
