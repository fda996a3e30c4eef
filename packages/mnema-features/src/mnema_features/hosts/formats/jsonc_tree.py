"""Where each member and item of a JSON text with comments lies."""

from typing import Any, NamedTuple

from mnema.sdk import jsonc_parser


class Entry(NamedTuple):
    """An object's member or an array's item. `comma` is the offset of the comma after it."""

    key: str | None
    value: Any
    start: int
    value_start: int
    end: int
    comma: int | None


class Container(NamedTuple):
    """An object or array, by the offsets of its two brackets."""

    open: int
    close: int
    entries: list[Entry]


class Document(jsonc_parser.Document):
    """A parsed text. Only the containers asked for are split into entries."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.has_trailing_commas = self.strict != self.bare
        line_end = jsonc_parser.LINE_END.search(text)
        self.newline = line_end[0] if line_end else "\n"

    def container(self, opening: int) -> Container:
        """Split the object or array whose opening bracket is at this offset."""
        entries = []
        at = self.skip_space(opening + 1)
        while self.bare[at] not in "]}":
            key, value_start = None, at
            if self.bare[opening] == "{":
                key, key_end = jsonc_parser.DECODER.raw_decode(self.strict, at)
                value_start = self.skip_space(self.skip_space(key_end) + 1)
            value, end = jsonc_parser.DECODER.raw_decode(self.strict, value_start)
            after = self.skip_space(end)
            comma = after if self.bare[after] == "," else None
            entries.append(Entry(key, value, at, value_start, end, comma))
            at = after if comma is None else self.skip_space(after + 1)
        return Container(opening, at, entries)

    def has_comment(self, start: int, end: int) -> bool:
        """Whether any part of a comment lies in this range."""
        return self.text[start:end] != self.bare[start:end]
