"""One version of a file as patterns see it, and where they match in it."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import re2

from mnema.sdk import MnemaError, Terms, regex

if TYPE_CHECKING:
    from mnema_features.content.syntax import Code

# git takes a file for binary if it finds a NUL this early.
BINARY_SNIFF = 8000
# A minified file is one long line, so only so much of it goes with a match.
MAX_CONTEXT = 200
MAX_SETS_KEPT, MAX_DOCUMENTS_KEPT = 16, 4


class Match(NamedTuple):
    """What a pattern matched, the line that it starts on, that line's text, and where in it."""

    text: str
    line: int
    source: str
    column: int


class Document:
    """A file's text with LF, in NFC and with no byte order mark. Of a notebook, its cells' text."""

    def __init__(self, path: str, text: str) -> None:
        self._path, self._raw = path, text
        self._codes: dict[str, Code] = {}
        self._matches: dict[Terms, list[Match]] = {}
        self._cells = _cells(text) if path.endswith(".ipynb") else None
        if self._cells is not None:
            text = "\n".join(source for _, source in self._cells)
        self.text = normal(text)

    @cached_property
    def _bytes(self) -> bytes:
        return regex.encoded(self.text)

    @cached_property
    def _lines(self) -> list[str]:
        return [line[:MAX_CONTEXT] for line in self.text.split("\n")]

    def may_match(self, patterns: Sequence[str]) -> set[str]:
        """The regular expressions that may match somewhere, found in one pass over the text."""
        try:
            together = _compiled_together((*patterns, ""))
        except re2.error:
            return set(patterns)
        # The empty pattern always matches, so no match at all means that RE2 ran out of memory.
        found = together.Match(self._bytes) or range(len(patterns))
        return {patterns[number] for number in found if number < len(patterns)}

    def matches(self, terms: Terms) -> list[Match]:
        """Where a pattern matches. One that cannot be read here matches nowhere."""
        if terms not in self._matches:
            found = self._as_code(terms) if terms.syntax else self._as_text(terms.target)
            try:
                self._matches[terms] = list(found)
            except (MnemaError, RuntimeError):
                return []
        return self._matches[terms]

    def neighbours(self, match: Match) -> str:
        """A match's line with the one above it and the one below."""
        return "".join(self._lines[max(0, match.line - 2) : match.line + 1])

    def column_in_file(self, match: Match) -> int | None:
        """Where in its line a match starts. In a notebook, that is not known."""
        return match.column if self._cells is None else None

    def line_in_file(self, match: Match) -> int:
        """The line of the file that holds a match. In a notebook, that is a line of its JSON."""
        if self._cells is None:
            return match.line
        spellings = (json.dumps(match.source.strip(), ensure_ascii=a)[1:-1] for a in (False, True))
        return self._raw.count("\n", 0, max(0, *map(self._raw.find, spellings))) + 1

    def _as_text(self, pattern: str) -> Iterator[Match]:
        data, line, column, counted = self._bytes, 1, 0, 0
        for found in regex.compiled(pattern).finditer(data):
            start, end = found.span()
            # `^\s*` may take in the blank lines before the one that is meant.
            if (body := data[start:end].lstrip(b"\n")).strip():
                start = end - len(body)
            if end > start:
                breaks = data.count(b"\n", counted, start)
                passed = len(_decoded(data[counted:start].rpartition(b"\n")[2]))
                line, column, counted = line + breaks, passed + (0 if breaks else column), start
                before = data[max(0, start - MAX_CONTEXT) : start].rpartition(b"\n")[2]
                source = before + data[start : start + MAX_CONTEXT].partition(b"\n")[0]
                yield Match(_decoded(data[start:end]), line, _decoded(source), column)

    def _as_code(self, terms: Terms) -> Iterator[Match]:
        from mnema_features.content import languages, syntax

        if terms.syntax not in languages.EXTENSIONS:
            return
        if terms.syntax not in self._codes:
            cells = (text for kind, text in self._cells or () if kind == "code")
            source = self.text if self._cells is None else normal("\n".join(cells))
            grammar = languages.grammar(terms.syntax, self._path)
            self._codes[terms.syntax] = syntax.Code(_decoded(regex.encoded(source)), grammar)
        code = self._codes[terms.syntax]
        nodes = code.find(terms.target)
        lines = code.source.split("\n") if nodes else []
        for node in nodes:
            start = node.range().start
            around = slice(max(0, start.column - MAX_CONTEXT), start.column + MAX_CONTEXT)
            yield Match(node.text(), start.line + 1, lines[start.line][around], start.column)


@lru_cache(MAX_DOCUMENTS_KEPT)
def document(path: str, text: str) -> Document:
    """The document for a text. An editor asks about the same committed text at every key."""
    return Document(path, text)


def is_binary(text: str) -> bool:
    return "\0" in text[:BINARY_SNIFF]


@lru_cache(MAX_SETS_KEPT)
def _compiled_together(patterns: tuple[str, ...]) -> Any:
    together = re2.Set.SearchSet(regex.options())
    for pattern in patterns:
        together.Add(regex.encoded(regex.FLAGS + pattern))
    together.Compile()
    return together


def _cells(text: str) -> list[tuple[str, str]] | None:
    """Each cell's type and source. None if the text is no notebook."""
    try:
        cells = json.loads(text.removeprefix("\ufeff"))["cells"]
        return [(cell.get("cell_type", "code"), "".join(cell["source"])) for cell in cells]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def normal(text: str) -> str:
    with_lf = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", with_lf)


def _decoded(data: bytes) -> str:
    return data.decode("utf-8", "replace")
