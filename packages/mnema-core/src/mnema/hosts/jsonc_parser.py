"""Parses JSON with comments.

Comments and trailing commas are overwritten with spaces, which keeps every offset and lets the
standard library's parser do the reading.
"""

import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from mnema.errors import LimitError, MnemaError

MAX_DEPTH = 64

# The repeat is capped because the regex engine keeps a frame for each round.
_NEXT_MARK = re.compile(
    r"""(?: [^"/,\[\]{}NI]+ | "[^"\\\n]*(?:\\.[^"\\\n]*)*"? | ,(?![ \t\r\n]*[/\]}]) ){0,256}
        ( //[^\r\n]* | /\*(?s:.*?)\*/ | /\*? | [,\[\]{}NI] )?""",
    re.VERBOSE,
)
_NOT_SPACE = re.compile(r"[^ \t\r\n]|\Z")
LINE_END = re.compile(r"\r\n?|\n")


class Splice(NamedTuple):
    """Replace `text[start:end]` with `new`."""

    start: int
    end: int
    new: str = ""


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Apply all the splices at once. Those that start at one offset apply in the order given."""
    pieces = []
    done = 0
    for start, end, new in sorted(splices, key=lambda splice: splice.start):
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _integer(digits: str) -> float:
    try:
        return int(digits)
    except ValueError:  # Python caps the length of an integer; JSON does not.
        return float(digits)


DECODER = json.JSONDecoder(parse_int=_integer)


class Document:
    """A parsed text whose top value is an object. One with no value at all stands for `{}`.

    Raises:
        MnemaError: the syntax is bad, or the top value is not an object.
        LimitError: containers nest more than `MAX_DEPTH` deep.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.line_comment_ends: set[int] = set()
        masks, commas = self._scan()
        # `bare` is the text without comments, and `strict` also without trailing commas.
        self.bare = spliced(text, masks)
        trailing = [Splice(at, at + 1, " ") for at in commas if self._is_trailing(at)]
        self.strict = spliced(self.bare, trailing)
        start = self.skip_space(0)
        self.value: dict[str, Any] = self._decode(start) if start < len(text) else {}
        self.top = start if start < len(text) else None

    def _scan(self) -> tuple[list[Splice], list[int]]:
        """Find what to overwrite, and the commas that may be trailing ones."""
        masks = [Splice(0, 1, " ")] if self.text.startswith("\ufeff") else []
        commas = []
        depth = 0
        for match in _NEXT_MARK.finditer(self.text):
            mark = match[1]
            if mark is None or mark == "/":
                continue
            start, end = match.span(1)
            if mark in "[{":
                depth += 1
                if depth > MAX_DEPTH:
                    raise LimitError(self._message(start, f"nested more than {MAX_DEPTH} deep"))
            elif mark in "]}":
                depth -= 1
            elif mark == ",":
                commas.append(start)
            elif mark in ("N", "I"):  # Python's parser would accept NaN and Infinity.
                masks.append(Splice(start, end, "?"))
            elif mark == "/*":
                raise MnemaError(self._message(start, "unterminated comment"))
            else:
                masks.append(Splice(start, end, " " * len(mark)))
                if mark.startswith("//"):
                    self.line_comment_ends.add(end)
        return masks, commas

    def _is_trailing(self, comma: int) -> bool:
        if not self.bare.startswith(("]", "}"), self.skip_space(comma + 1)):
            return False
        before = comma - 1
        while before > 0 and self.bare[before] in " \t\r\n":
            before -= 1
        return self.bare[before] not in "[{,"

    def _decode(self, start: int) -> dict[str, Any]:
        try:
            value = DECODER.decode(self.strict)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise MnemaError(self._message(error.pos, cause[0].lower() + cause[1:])) from None
        if not isinstance(value, dict):
            raise MnemaError(self._message(start, "the top value must be an object"))
        return value

    def skip_space(self, at: int) -> int:
        match = _NOT_SPACE.search(self.bare, at)
        return match.start() if match else at

    def _message(self, offset: int, cause: str) -> str:
        """An error's cause, after the line and column of an offset."""
        lines = LINE_END.split(self.text[:offset].removeprefix("\ufeff"))
        return f"line {len(lines)}, column {len(lines[-1]) + 1}: {cause}"
