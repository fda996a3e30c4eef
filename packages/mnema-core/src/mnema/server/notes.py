"""The tools for notes and search. A docstring here is what the model reads."""

from typing import Literal

from mnema.features import search as searching
from mnema.features.notes import writing
from mnema.features.notes.cues import Cues
from mnema.server.decisions import Scope
from mnema.server.door import Door, Visit

Strings = list[str] | None


def register(door: Door) -> None:
    door.reads(search)
    for write in (capture_memory, record_observation, retract_note):
        door.writes(write)


def search(
    visit: Visit,
    term: str | None = None,
    kind: Literal["memory", "observation", "correction", "decision", "task", "skill"] | None = None,
    scope: Scope | None = None,
    state: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    limit: int = 20,
) -> object:
    """Search the record. from and to are ISO dates."""
    return searching.abridged(
        searching.search(visit.project, searching.Query(term, kind, scope, state, from_, to, limit))
    )


def capture_memory(
    visit: Visit,
    content: str,
    recall: Strings = None,
    at: Strings = None,
    before: Strings = None,
    tags: Strings = None,
    type: str | None = None,
    replaces: str | None = None,
    valid_until: str | None = None,
    sealed: bool = False,
    scope: Scope | None = None,
) -> object:
    """Privately note something non-obvious; no need to ask. It comes back on its cues: recall (3-6
    distinctive words or phrases someone would type, with synonyms), at (paths), before (commands).
    """
    cues = Cues(recall or (), at or (), before or (), tags or (), type, None, valid_until)
    return writing.memory(
        visit.project,
        visit.actor,
        content,
        cues,
        scope=scope,
        replaces=replaces,
        sealed=sealed,
        cwd=visit.cwd,
    )


def record_observation(
    visit: Visit,
    about: str,
    topic: str,
    text: str,
    recall: Strings = None,
    at: Strings = None,
    before: Strings = None,
    replaces: str | None = None,
    scope: Scope | None = None,
) -> object:
    """Privately note something about an entry, path or thing."""
    return writing.observe(
        visit.project,
        visit.actor,
        about,
        topic,
        text,
        Cues(recall or (), at or (), before or ()),
        scope=scope,
        replaces=replaces,
        cwd=visit.cwd,
    )


def retract_note(visit: Visit, id: str, reason: str) -> object:
    """Withdraw a note that proved wrong."""
    return writing.retract(visit.project, visit.actor, id, reason)
