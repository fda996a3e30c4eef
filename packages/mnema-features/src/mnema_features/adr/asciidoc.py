"""AsciiDoc as Markdown: its headings, attributes, links, lists, tables and blocks of code."""

import re
from collections.abc import Iterator
from itertools import takewhile

from mnema_features.adr.document import Page

ATTRIBUTE = re.compile(r":(!?\w[\w-]*!?):(?:\s+(.*))?")
# The attributes that AsciiDoc and its site generators name differently from a label.
OWN_NAMES = {"revdate": "date", "doctitle": "title"}
VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|`{3,}")
LAYOUT = re.compile(r"\[.*\]|//.*|={4,}|\*{4,}|_{4,}|--|\+|<<<|toc::\[.*\]")
DIRECTIVE = re.compile(r"(?:include|ifn?def|ifeval)::")
CROSS_REFERENCE = re.compile(r"<<([^<>,#]{1,200})#?[^<>,]{0,200}(?:,\s*([^<>]{1,300}))?>>")
LINK = re.compile(r"(?:\b(?:xref|link):(?:\w+\$)?|\b(?=https?://))([^\s\[]{1,500})\[([^\[\]]*)\]")
MAX_NAMED, MAX_VALUE_CHARS = 5, 200


def page(source: str) -> Page:
    """A document's attributes and text. Its notes name the directives that are not followed."""
    attributes: dict[str, str] = {}
    written: list[str] = []
    unread: list[str] = []
    rows = enumerate((row.rstrip() for row in source.split("\n")), 1)
    layout = ""
    for number, row in rows:
        if re.fullmatch("/{4,}", row):
            _until(row, rows)
        elif VERBATIM.fullmatch(row) or row.startswith("```"):
            written += ["````", *_until("```" if row[0] == "`" else row, rows), "````"]
        elif re.fullmatch(r"\|={3,}", row):
            written += ["", *_table(_until(row, rows), layout, attributes), ""]
        elif attribute := ATTRIBUTE.fullmatch(row):
            name = attribute[1].lower().removeprefix("page-").removeprefix("adr-")
            attributes[attribute[1]] = attributes[OWN_NAMES.get(name, name)] = attribute[2] or ""
        elif DIRECTIVE.match(row):
            unread.append(str(number))
            written.append(f"`{row}`")
        elif not LAYOUT.fullmatch(row):
            written.append(_line(_inline(row, attributes)))
        layout = row if row.startswith("[") else ""
    lines = ", ".join(unread[:MAX_NAMED])
    notes = [f"An include or a condition is not followed, at line {lines}."] if lines else []
    matter = {name: _inline(value, {}) for name, value in attributes.items()}
    return Page(matter, "\n".join(written), notes)


def _until(closer: str, rows: Iterator[tuple[int, str]]) -> list[str]:
    return list(takewhile(lambda row: row != closer, (row for _, row in rows)))


def _line(row: str) -> str:
    if heading := re.fullmatch(r"(={1,6})\s+(.*)", row):
        return f"{'#' * len(heading[1])} {heading[2].rstrip('= ')}"
    if item := re.fullmatch(r"\s*(\*{1,5}|\.{1,5})\s+(.*)", row):
        return f"{'   ' * (len(item[1]) - 1)}{'-' if '*' in item[1] else '1.'} {item[2]}"
    row = re.sub(r"^([^:]{1,60})::(?=\s|$)", r"\1:", row.removesuffix(" +"))
    return re.sub(r"^\.(\w.*)", r"**\1**", row)


def _inline(row: str, attributes: dict[str, str]) -> str:
    def value(name: re.Match[str]) -> str:
        said = attributes.get(name[1], name[0])
        return said if len(said) <= MAX_VALUE_CHARS else name[0]

    row = re.sub(r"\{([\w-]+)\}", value, row)
    for pattern in (CROSS_REFERENCE, LINK):
        row = pattern.sub(lambda link: f"[{link[2] or link[1]}]({link[1]})", row)
    return row


def _table(rows: list[str], layout: str, attributes: dict[str, str]) -> list[str]:
    """A table's rows. Its cells may be on a line each, so the width tells where a row ends."""
    rows = [row for row in rows if row and not row.startswith("//")]
    whole = re.sub(r"(?<!\S)[ahms]\|", "|", "\n".join(rows))
    cells = [_inline(" ".join(cell.split()), attributes) for cell in whole.split("|")[1:]]
    width = "".join(rows[:1]).count("|")
    if columns := re.search(r"""cols=(?:["']([^"']*)|(\d\d?))""", layout):
        repeated = re.fullmatch(r"(\d\d?)(?:\*[^,]*)?", said := columns[1] or columns[2] or "")
        width = int(repeated[1]) if repeated else said.count(",") + 1
    width = max(width, 1)
    table = [cells[start : start + width] for start in range(0, len(cells), width)]
    table[1:1] = [["---"] * len(row) for row in table[:1]]
    return [f"| {' | '.join(row)} |" for row in table]
