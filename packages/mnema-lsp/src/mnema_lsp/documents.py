"""An open document's text, with lines and positions counted as the protocol says.

pygls also breaks a line at a form feed or U+2028, where an editor does not.
"""

import re
from functools import cached_property

from attrs import evolve, frozen
from lsprotocol import types

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*\Z")
# For each of the protocol's encodings, Python's codec and the bytes in a unit.
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@frozen
class Document:
    """One version of a document. A column counts code points, and a position the editor's units."""

    uri: str
    text: str
    version: int
    encoding: str

    @cached_property
    def lines(self) -> list[str]:
        """The lines with their endings. The last is empty."""
        return LINE.findall(self.text)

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
        return self.text[self._offset(where.start) : self._offset(where.end)]

    def changed(self, change: types.TextDocumentContentChangeEvent, version: int) -> "Document":
        """The document after an edit."""
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return evolve(self, text=change.text, version=version)
        start, end = self._offset(change.range.start), self._offset(change.range.end)
        return evolve(self, text=self.text[:start] + change.text + self.text[end:], version=version)

    def _offset(self, position: types.Position) -> int:
        return sum(map(len, self.lines[: position.line])) + self.column(position)
