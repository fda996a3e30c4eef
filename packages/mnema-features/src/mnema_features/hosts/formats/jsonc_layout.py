"""Add, replace and remove a container's entries in the style of the text around them.

Removing an entry that `append` added to a container that was not empty restores every byte.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from mnema.sdk import jsonc_parser
from mnema_features.hosts.formats.jsonc_tree import Container, Document, Entry

_BLANKS = re.compile(r"[ \t]*")


class Layout:
    """The formatting of one document, and the splices that keep to it."""

    def __init__(self, document: Document, top: Container) -> None:
        self._document = document
        self._text = text = document.text
        first = top.entries[0] if top.entries else None
        self._space = "" if first and text[first.value_start - 1] == ":" else " "
        leading = next((entry for entry in top.entries if self._starts_line(entry.start)), None)
        self._unit = "  "
        if leading:
            self._unit = self._indent(leading.start).removeprefix(self._indent(top.open))
        self._one_line = first is not None and not self._spans_lines(top.open, top.close)

    def replace(self, entry: Entry, value: Any) -> list[jsonc_parser.Splice]:
        """Give an entry another value."""
        is_tall = self._starts_line(entry.start) or self._spans_lines(entry.value_start, entry.end)
        indent = self._indent(entry.start) if is_tall else None
        return [jsonc_parser.Splice(entry.value_start, entry.end, self._value(value, indent))]

    def append(
        self, container: Container, key: str | None, value: Any
    ) -> list[jsonc_parser.Splice]:
        """Add a last entry, after any comments. The key of an array's item is None."""
        text, newline = self._text, self._document.newline
        at = container.open + len(text[container.open : container.close].rstrip(" \t\r\n"))
        line_end = self._after_blanks(at)
        last = container.entries[-1] if container.entries else None
        indent = self._indent_for_new(container, line_end)
        new = self._entry(key, value, indent)
        if last.comma if last else (indent is not None and self._document.has_trailing_commas):
            new += ","
        if indent is None:
            new = self._space + new if last else new
        else:
            new = newline + indent + new
            if line_end < container.close:
                at = line_end
            elif not last:
                new += newline + self._indent(container.open)
        comma = [jsonc_parser.Splice(last.end, last.end, ",")] if last and not last.comma else []
        return [*comma, jsonc_parser.Splice(at, at, new)]

    def remove(self, container: Container, removed: Sequence[Entry]) -> list[jsonc_parser.Splice]:
        """Take out these entries, given in text order. Comments around them stay."""
        starts = {entry.start for entry in removed}
        kept = [entry for entry in container.entries if entry.start not in starts]
        if not kept and not self.keeps_comment(container.open, container.close, removed):
            return [jsonc_parser.Splice(container.open + 1, container.close)]
        commas = []
        if kept and kept[-1].comma and not container.entries[-1].comma:
            commas.append(kept[-1].comma)
        runs: list[tuple[int, int]] = []
        for entry in removed:
            start, end = entry.start, entry.end
            if entry.comma and self._document.has_comment(end, entry.comma):
                commas.append(entry.comma)
            elif entry.comma:
                end = entry.comma + 1
            if runs and self._text[runs[-1][1] : start].strip() == "":
                start = runs.pop()[0]
            runs.append((start, end))
        cuts = [self._cut(container, start, end) for start, end in runs]
        return [jsonc_parser.Splice(at, at + 1) for at in commas] + cuts

    def keeps_comment(self, start: int, end: int, removed: Sequence[Entry]) -> bool:
        """Whether a comment would be left in this range once these entries are gone."""
        starts = [start, *(entry.end for entry in removed)]
        ends = [*(entry.start for entry in removed), end]
        return any(map(self._document.has_comment, starts, ends))

    def _cut(self, container: Container, start: int, end: int) -> jsonc_parser.Splice:
        """Widen a range to the white space that belongs to it."""
        text = self._text
        before, after = self._before_blanks(start), self._after_blanks(end)
        if not self._starts_line(start):
            if start == container.entries[0].start and text[end - 1] == ",":
                return jsonc_parser.Splice(start, after)
            return jsonc_parser.Splice(before, end)
        line_break = before - (2 if text.endswith("\r\n", 0, before) else 1)
        if text[after] in "\r\n":
            return jsonc_parser.Splice(line_break, after)
        if after == container.close and line_break not in self._document.line_comment_ends:
            return jsonc_parser.Splice(line_break, end)
        return jsonc_parser.Splice(start, after)

    def _indent_for_new(self, container: Container, line_end: int) -> str | None:
        """The indent of a new last entry, or None if it shares a line with its neighbours."""
        if container.entries and self._starts_line(container.entries[-1].start):
            return self._indent(container.entries[-1].start)
        after_comment = line_end in self._document.line_comment_ends
        if after_comment or not (container.entries or self._one_line):
            return self._indent(container.open) + self._unit
        return None

    def _entry(self, key: str | None, value: Any, indent: str | None) -> str:
        """A member or an item as text."""
        label = "" if key is None else f"{_scalar(key)}:{self._space}"
        return label + self._value(value, indent)

    def _value(self, value: Any, indent: str | None) -> str:
        """A value as text: over several lines at this indent, or on one if it is None."""
        if not value or not isinstance(value, dict | list | tuple):
            return _scalar(value)
        inner = None if indent is None else indent + self._unit
        if isinstance(value, dict):
            brackets, parts = "{}", [self._entry(key, item, inner) for key, item in value.items()]
        else:
            brackets, parts = "[]", [self._value(item, inner) for item in value]
        if indent is None:
            body = f",{self._space}".join(parts)
        else:
            newline = self._document.newline
            body = ",".join(f"{newline}{inner}{part}" for part in parts)
            body += ("," if self._document.has_trailing_commas else "") + newline + indent
        return brackets[0] + body + brackets[1]

    def _starts_line(self, at: int) -> bool:
        return self._text.endswith(("\r", "\n"), 0, self._before_blanks(at))

    def _spans_lines(self, start: int, end: int) -> bool:
        return any(self._text.find(char, start, end) >= 0 for char in "\r\n")

    def _indent(self, at: int) -> str:
        line = max(self._text.rfind(char, 0, at) for char in "\r\n") + 1
        return self._text[line : self._after_blanks(line)]

    def _before_blanks(self, at: int) -> int:
        while at and self._text[at - 1] in " \t":
            at -= 1
        return at

    def _after_blanks(self, at: int) -> int:
        match = _BLANKS.match(self._text, at)
        return match.end() if match else at


def _scalar(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    # A path that is not UTF-8 arrives with lone surrogates, which a file can hold only escaped.
    return text.encode(errors="backslashreplace").decode()
