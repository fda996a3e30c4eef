"""An open document's text, with lines and positions counted as the protocol says.

pygls also breaks a line at a form feed or U+2028, where an editor does not.
"""

import re
from collections.abc import Iterable
from functools import cached_property

from attrs import evolve, frozen
from lsprotocol import types

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*\Z")
# For each of the protocol's encodings, Python's codec and the bytes in a unit.
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def split(text: str) -> list[str]:
    """A text's lines with their endings, and then an empty one."""
    return LINE.findall(text)


@frozen
class Document:
    """One version of a document. A column counts code points, and a position the editor's units."""

    uri: str
    lines: list[str]
    version: int
    encoding: str

    @cached_property
    def text(self) -> str:
        return "".join(self.lines)

    def line(self, number: int) -> str:
        """A line without its ending. One past the end is empty."""
        return self.lines[number].rstrip("\r\n") if number < len(self.lines) else ""

    def position(self, line: int, column: int) -> types.Position:
        codec, unit = CODECS[self.encoding]
        return types.Position(line, len(self.line(line)[:column].encode(codec, "replace")) // unit)

    def column(self, position: types.Position) -> int:
        codec, unit = CODECS[self.encoding]
        before = self.line(position.line).encode(codec, "replace")[: position.character * unit]
        return len(before.decode(codec, "ignore"))

    def span(self, line: int, start: int, end: int) -> types.Range:
        """The range between two columns of a line."""
        return types.Range(self.position(line, start), self.position(line, end))

    def within(self, where: types.Range) -> str:
        up_to_the_end = "".join(self.lines[where.start.line : where.end.line])
        up_to_the_end += self.line(where.end.line)[: self.column(where.end)]
        return up_to_the_end[self.column(where.start) :]

    def changed(
        self, changes: Iterable[types.TextDocumentContentChangeEvent], version: int
    ) -> "Document":
        """The next version, after some edits."""
        edited = evolve(self, lines=list(self.lines), version=version)
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                edited._replace(change.range, change.text)
            else:
                edited.lines[:] = split(change.text)
        return edited

    def _replace(self, where: types.Range, new: str) -> None:
        lines = self.lines
        first, last = (min(end.line, len(lines) - 1) for end in (where.start, where.end))
        edited = lines[first][: self.column(where.start)] + new
        edited += lines[last][self.column(where.end) :]
        # The edit may join a neighbour, as when it puts LF after CR.
        above, below = max(0, first - 1), last + 2
        again = split("".join([*lines[above:first], edited, *lines[last + 1 : below]]))
        lines[above:below] = again[:-1] if below < len(lines) else again
