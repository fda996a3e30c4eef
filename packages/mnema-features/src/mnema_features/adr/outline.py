"""A Markdown text as headings and lines of prose. Code and comments are neither."""

import re
from itertools import takewhile
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

PARSER = MarkdownIt("commonmark").disable("inline")
LINK = re.compile(r"\[([^\[\]]*)\]\(\s*<?([^()]*?)>?(?:\s+\"[^\"()]*\")?\)")
ANSI_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# Pasted text has no-break spaces, and older renderers needed no space after a heading's marks.
NO_BREAK_SPACE = re.compile("[\u00a0\u202f]")
UNSPACED_HEADING = re.compile(r"(?m)^(#{1,6})(?=[^\W\d]|\d+\. )")
MAX_LINE_CHARS = 1000


class Line(NamedTuple):
    """A heading, or a line of prose at `level` 0. `bullet` marks a top-level list item's start.

    A line `follows` another in the same paragraph.
    """

    span: range
    text: str
    level: int = 0
    bullet: bool = False
    follows: bool = False


def tokens(markdown: str) -> list[Token]:
    """The block tokens of a text, forgiving colour codes and odd spacing."""
    markdown = NO_BREAK_SPACE.sub(" ", ANSI_COLOUR.sub("", markdown))
    return PARSER.parse(UNSPACED_HEADING.sub(r"\1 ", markdown))


def lines(markdown: str) -> list[Line]:
    """The headings and lines of prose in a text, each with its span of source rows."""
    found = []
    parsed = tokens(markdown)
    for index, token in enumerate(parsed):
        if token.type != "inline" or not token.map:
            continue
        opener = parsed[index - 1]
        if opener.type == "heading_open" and opener.map and not opener.level:
            level = int(opener.tag.removeprefix("h"))
            found.append(Line(range(*opener.map), _tidy(token.content), level))
            continue
        bullet = opener.level == 2 and parsed[index - 2].type == "list_item_open"
        first_row = token.map[0]
        for row, text in enumerate(token.content.split("\n"), first_row):
            follows = row > first_row
            found.append(Line(range(row, row + 1), _tidy(text), 0, bullet and not follows, follows))
    return found


def section(lines: list[Line], index: int) -> list[Line]:
    """What stands under the heading at an index."""
    level = lines[index].level
    return list(takewhile(lambda line: not 0 < line.level <= level, lines[index + 1 :]))


def unlinked(text: str) -> str:
    """A text with each link replaced by its words."""
    return LINK.sub(r"\1", text)


def _tidy(text: str) -> str:
    return " ".join(text[:MAX_LINE_CHARS].split())
