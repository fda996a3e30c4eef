"""Recorded text as Markdown code, in which nothing is markup, and as part of a file's name."""

import re
from collections.abc import Iterator

# Python's own tables change from one release to the next, and these never do.
from unicodedata import ucd_3_2_0 as unicode

WIDTH, MAX_SLUG_CHARS = 96, 48
HIDDEN = (
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b"
    r"\u200e\u200f\u2028-\u202e\u2060-\u206f\u2800\u3164\ufe00-\ufe0d\ufeff\uffa0\ufff0-\ufffb"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U0010ffff]"
    # A joiner is ordinary inside emoji, and in Persian and Indic words.
    r"|(?<![^\x00-\x7f])[\u200c\u200d]|(?<=[\u200c\u200d])[\u200c\u200d]"
)
# Some parsers give up on a code span whose delimiters are long.
MANY_BACKTICKS = "`{8,}"


def span(said: str) -> str:
    """A text as inline code."""
    said = _visible(said).replace("\n", "\\n").replace("\t", "\\t")
    said = re.sub(MANY_BACKTICKS, _escaped, said) or " "
    ticks = "`" * (1 + max(map(len, re.findall("`+", said)), default=0))
    padding = " " if "`" in (said[0], said[-1]) else ""
    return f"{ticks}{padding}{said}{padding}{ticks}"


def block(lead: str, said: str) -> str:
    """A paragraph of ours, and under it a text as indented code.

    Unlike a fence, the indent also keeps the text from passing for ours in a raw diff.
    """
    lines = _visible(said.replace("\r\n", "\n")).split("\n")
    rows = (f"    {row}".rstrip(" \t") for line in lines for row in _wrapped(line))
    body = "\n".join(rows).strip("\n")
    return f"{lead}:\n\n{body}" if body else f"{lead}: {span(' ')}"


def slug(said: str) -> str:
    """The first words of a text, in small letters and joined by hyphens."""
    kept = ""
    for char in unicode.normalize("NFKD", _visible(said[: MAX_SLUG_CHARS * 4], blank=True)):
        kind = unicode.category(char)[0] if char <= "\uffff" else "S"
        if kind in "LN":
            kept += char.lower()
        elif kind != "M":
            kept += "" if char in "'\u2019" else " "
        elif not kept[-1:].isascii():
            kept += char
    whole = "-".join(unicode.normalize("NFC", kept).split())
    if len(whole) <= MAX_SLUG_CHARS:
        return whole
    return whole[: MAX_SLUG_CHARS + 1].rpartition("-")[0] or whole[:MAX_SLUG_CHARS]


def _visible(said: str, blank: bool = False) -> str:
    if said.isascii() and said.replace("\n", "").isprintable():
        return said
    return re.sub(HIDDEN, "" if blank else _escaped, said)


def _escaped(found: re.Match[str]) -> str:
    codes = map(ord, found[0])
    return "".join(f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}" for code in codes)


def _wrapped(line: str) -> Iterator[str]:
    """A line broken at spaces, since a forge does not wrap code."""
    start = 0
    while len(line) - start > WIDTH:
        end = line.rfind(" ", start + 1, start + WIDTH + 1)
        if end < 0 and (end := line.find(" ", start + WIDTH)) < 0:
            break
        yield line[start:end]
        start = end + 1
    yield line[start:]
