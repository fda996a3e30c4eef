"""Finds the paths that a record says it is about, in its front matter or its header."""

import re
from collections.abc import Iterator
from itertools import takewhile

from mnema_features.adr import outline, words
from mnema_features.adr.outline import Line

LABEL = re.compile(r"files?|paths?|globs?|apply ?to|governs")
# These often head prose, so only what is plainly a path counts under them.
LOOSE_LABEL = re.compile(r"scope|applies ?to|affected (?:files|paths)")
PAIR = re.compile(r"\|?\s*(\*{0,2})([A-Za-z][A-Za-z _-]{2,20}?)(?:\1\s*[:|]|:\1)(.*)")
# A comma parts two globs, unless it is between braces.
ENTRY = re.compile(r"(?:\{[^{}]*\}|[^,\n])+")
CODE = re.compile(r"`([^`]+)`")


def read(matter: dict[str, str], header: list[Line]) -> list[str]:
    """The globs, as the record spells them, but that `*.py` is taken to mean any folder."""
    globs = [glob for key, value in matter.items() for glob in _globs(key, value)]
    for index, line in enumerate(header):
        if pair := PAIR.fullmatch(line.text):
            below = takewhile(_is_listed, (header[row] for row in range(index + 1, len(header))))
            for value in [pair[3]] if pair[3].strip() else (one.text for one in below):
                globs += _globs(pair[2], value.strip("| "), in_prose=True)
    anywhere = (f"**/{glob}" if re.fullmatch(r"\*[^/*][^/]*|\*", glob) else glob for glob in globs)
    return list(dict.fromkeys(anywhere))


def _is_listed(line: Line) -> bool:
    return not (line.level or PAIR.fullmatch(line.text)) and (line.bullet or " " not in line.text)


def _globs(label: str, value: str, in_prose: bool = False) -> Iterator[str]:
    is_loose = LOOSE_LABEL.fullmatch(words.bare(label))
    if not (is_loose or LABEL.fullmatch(words.bare(label))):
        return
    value = outline.unlinked(value).strip()
    if re.fullmatch(r"\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\]", value):
        value = value[1:-1]
    quoted = CODE.findall(value)
    for entry in quoted or ENTRY.findall(value):
        glob = entry.strip().strip("\"'")
        is_path = re.search(r"[/*]|\w\.\w|^\.\w", glob) and (
            quoted or not re.search(r"(?<!,) ", glob)
        )
        if (
            words.NOBODY.fullmatch(words.bare(glob))
            or words.bare(glob) == "all"
            or not glob.strip("-")
        ):
            continue
        if is_loose:
            yield from [glob] if is_path and (quoted or re.search(r"/\*|\*\.|/$", glob)) else []
        elif is_path or not (in_prose and " " in glob):
            yield glob
