"""A Markdown text as headings and lines of prose. Code and comments are neither."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

PARSER = MarkdownIt("commonmark").disable("inline")
LINK = re.compile(r"\[([^\[\]]*)\]\(\s*<?([^()]*?)>?(?:\s+\"[^\"()]*\")?\)")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# Pasted text has no-break spaces, and older renderers needed no space after a heading's marks.
SPACE = re.compile("[\u00a0\u202f]")
TIGHT = re.compile(r"(?m)^(#{1,6})(?=[^\W\d]|\d+\. )")
LONGEST_LINE = 1000


class Line(NamedTuple):
    """`level` is a heading's, or 0. `bullet` is true where a top-level list item starts."""

    span: range
    text: str
    level: int = 0
    bullet: bool = False


def tokens(said: str) -> list[Token]:
    return PARSER.parse(TIGHT.sub(r"\1 ", SPACE.sub(" ", COLOUR.sub("", said))))


def lines(said: str) -> list[Line]:
    found = []
    parsed = tokens(said)
    for at, token in enumerate(parsed):
        if token.type != "inline" or not token.map:
            continue
        opener = parsed[at - 1]
        if opener.type == "heading_open" and opener.map and not opener.level:
            words = " ".join(token.content[:LONGEST_LINE].split())
            found.append(Line(range(*opener.map), words, int(opener.tag[1])))
            continue
        bullet = opener.level == 2 and parsed[at - 2].type == "list_item_open"
        for row, each in enumerate(token.content.split("\n"), token.map[0]):
            words = " ".join(each[:LONGEST_LINE].split())
            found.append(Line(range(row, row + 1), words, 0, bullet and row == token.map[0]))
    return found


def section(found: list[Line], at: int) -> list[Line]:
    """What stands under the heading at an index."""
    ends = (i for i in range(at + 1, len(found)) if 0 < found[i].level <= found[at].level)
    return found[at + 1 : next(ends, len(found))]


def unlinked(said: str) -> str:
    return LINK.sub(r"\1", said)
