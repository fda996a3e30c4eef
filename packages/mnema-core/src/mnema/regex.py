"""Regular expressions from the record. RE2 runs them in linear time, so none can stall a hook."""

from collections.abc import Sequence
from typing import Any

import re2

from mnema import text
from mnema.errors import MnemaError

# `^` and `$` are the ends of a line.
FLAGS = "(?m)"


def compiled(pattern: str) -> Any:
    """A pattern for UTF-8 bytes. Raises MnemaError if it is malformed."""
    try:
        return re2.compile(encoded(FLAGS + pattern), _options())
    except re2.error as error:
        why = error.args[0].decode(errors="replace").replace(FLAGS, "")
        raise MnemaError(
            f"the pattern `{text.line(pattern, 200)}` is malformed ({text.line(why, 200)}); it is "
            "read by RE2, which has no lookaround or backreferences, and `\\` makes a sign literal"
        ) from None


def search(pattern: str, subject: str) -> bool:
    return bool(compiled(pattern).search(encoded(subject)))


def present(patterns: Sequence[str], subject: bytes) -> set[str]:
    """The patterns that may match somewhere, found in one pass over the text."""
    together = re2.Set.SearchSet(_options())
    try:
        for pattern in (*patterns, ""):
            together.Add(encoded(FLAGS + pattern))
        together.Compile()
    except re2.error:
        return set(patterns)
    # The empty pattern always matches, so no match at all means that RE2 ran out of memory.
    found = together.Match(subject) or range(len(patterns))
    return {patterns[number] for number in found if number < len(patterns)}


def encoded(words: str) -> bytes:
    return words.encode("utf-8", "replace")


def _options() -> Any:
    options = re2.Options()
    options.log_errors, options.never_capture = False, True
    return options
