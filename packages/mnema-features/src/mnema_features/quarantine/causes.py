"""Finds the character or phrase that put a text in quarantine, and its line."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from mnema.sdk import ENDED, Item, Project, lint, wording

MAX_NAMED, MAX_PHRASE_CHARS = 3, 60
HOW_TO_LIFT = "To lift that, a person runs `mnema review` and keeps or accepts it."
NEVER_ADOPTED = "No such skill is adopted; propose it again without that."


class Cause(NamedTuple):
    """A character, as U+XXXX and its name, or a phrase in quotes, on a line of some `part`."""

    found: str
    part: str
    line: int

    def __str__(self) -> str:
        return f"{self.found} on line {self.line} of the {self.part}"


def notes(project: Project, item: Item) -> list[str]:
    """What to tell whoever has just written or moved an item, if it is left in quarantine."""
    found = of_stored(project, item)
    way = NEVER_ADOPTED if item.kind == "skill" else HOW_TO_LIFT
    return [sentence(found), way] if found else []


def sentence(causes: Sequence[Cause]) -> str:
    return f"It holds {listed(causes)}, so it is quarantined until a person reviews it."


def listed(causes: Sequence[Cause]) -> str:
    """The first few causes in words. An agent may read this, so no more of the text is given."""
    kinds = (lint.HIDDEN if cause.found.startswith("U+") else lint.OVERRIDING for cause in causes)
    more = [f"and {len(causes) - MAX_NAMED:,} more"] if len(causes) > MAX_NAMED else []
    named = "; ".join([*map(str, causes[:MAX_NAMED]), *more])
    return f"{' and '.join(dict.fromkeys(kinds))} ({named})"


def of_stored(project: Project, item: Item) -> list[Cause]:
    """Why an item waits in quarantine, by what the record holds of it. Empty if it does not."""
    for stored in project.tree(item.scope).items(id=item.id, raw=True):
        if "quarantined" in stored.flags and stored.state not in ENDED:
            return of_item(stored)
    return []


def of_item(item: Item) -> list[Cause]:
    """What trips the lint in an item's texts."""
    found = [cause for part, said in parts(item).items() for cause in in_text(said, part)]
    # A rule is often a sentence of the rationale, and is then no second place to mend.
    known = {cause.found for cause in found}
    found += [cause for cause in in_text(item.rule or "", "rule") if cause.found not in known]
    # A phrase may also run on from the title into the text.
    return found or in_text(item.text, "title and text")


def parts(item: Item) -> dict[str, str]:
    """An item's texts, by what a person calls them."""
    body = "rationale" if item.kind == "decision" else "text"
    about = "context" if item.kind == "correction" else "subject"
    texts = {"title": item.title, body: item.body, "alternatives": item.alternatives}
    return {part: said for part, said in (texts | {about: item.about}).items() if said}


def in_text(said: str, part: str) -> list[Cause]:
    """What trips the lint in a text, in order of its lines."""
    lines = said.split("\n") if lint.injection_reason(said) else []
    found = dict.fromkeys([*_characters(lines), *_phrases(lines)])
    return sorted((Cause(what, part, line) for what, line in found), key=lambda cause: cause.line)


def _characters(lines: list[str]) -> Iterator[tuple[str, int]]:
    for number, line in enumerate(lines, 1):
        for char in filter(lint.is_hidden, dict.fromkeys(line)):
            unnamed = "<control>" if unicodedata.category(char) == "Cc" else "<unnamed>"
            yield f"U+{ord(char):04X} {unicodedata.name(char, unnamed)}", number


def _phrases(lines: list[str]) -> Iterator[tuple[str, int]]:
    """The lint reads across line breaks, so a phrase is placed on the line where it starts."""
    plain = [f"{said} " if (said := lint.plain(line)) else "" for line in lines]
    starts = [0, *accumulate(map(len, plain))]
    for match in re.finditer(lint.OVERRIDE, "".join(plain)):
        yield wording.quote(match[0], MAX_PHRASE_CHARS), bisect_right(starts, match.start())
