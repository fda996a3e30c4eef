"""One decision, as a file states it."""

from collections.abc import Sequence
from typing import NamedTuple


class Document(NamedTuple):
    """A decision read from a file.

    `links` pair a relation with a pointer to another record. `notes` tell the user what was
    unclear. Only an export has `origin`, its id, and `valid`, when it starts and ends. `rule`
    is set where the file states one that would not be drawn from its text. `governs` are the
    addresses that the file limits it to, from the project's root. Only a rule of an instructions
    file has a `wording`, which is all that it says with its condition, and `headings` above it.
    `own_id` is what a record calls itself, such as "SEC-002" or "ADR-0007".
    """

    title: str
    rationale: str
    alternatives: str | None = None
    status: str | None = None
    date: str | None = None
    number: int | None = None
    links: Sequence[tuple[str, str]] = ()
    notes: Sequence[str] = ()
    origin: str | None = None
    valid: tuple[str | None, str | None] = (None, None)
    rule: str | None = None
    governs: Sequence[str] = ()
    wording: str = ""
    headings: Sequence[str] = ()
    own_id: str | None = None


class Page(NamedTuple):
    """A file as fields and Markdown. `notes` tell the user what was not read."""

    matter: dict[str, str]
    body: str
    notes: list[str]


class NotADecisionError(Exception):
    """A template, an index or some other page."""
