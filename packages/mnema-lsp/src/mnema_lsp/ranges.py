"""Places a violation in the editor's text, which may differ from the NFC that rules see."""

from bisect import bisect_right
from functools import partial
from unicodedata import is_normalized, normalize

from lsprotocol import types

from mnema.sdk import Violation
from mnema_lsp.documents import Document

BYTE_ORDER_MARK = "\ufeff"


def of_violation(document: Document, violation: Violation) -> types.Range:
    """The text that a violation matched or, where that is not known, its line."""
    first = max(0, violation.line - 1)
    if violation.column is None:
        return of_line(document, first)
    *whole_lines, last = (violation.match.rstrip("\n") or violation.match).split("\n")
    end = len(last) + (0 if whole_lines else violation.column)
    start = _position(document, first, violation.column)
    return types.Range(start, _position(document, first + len(whole_lines), end))


def of_line(document: Document, number: int) -> types.Range:
    return document.span(number, 0, len(document.line(number)))


def _position(document: Document, number: int, normal_column: int) -> types.Position:
    line, column = document.line(number), normal_column
    if number == 0 and line.startswith(BYTE_ORDER_MARK):
        column += 1
    if not is_normalized("NFC", line):
        column = bisect_right(range(len(line) + 1), column, key=partial(_normal_length, line)) - 1
    return document.position(number, column)


def _normal_length(line: str, column: int) -> int:
    return len(normalize("NFC", line[:column]))
