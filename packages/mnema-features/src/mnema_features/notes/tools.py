"""The tools for notes and search. A docstring here is what the model reads."""

from mnema.sdk import Scope
from mnema.sdk.tools import ToolContext
from mnema_features.notes import writing
from mnema_features.recall.cues import Cues


def capture_memory(
    call: ToolContext,
    content: str,
    recall: list[str] | None = None,
    at: list[str] | None = None,
    before: list[str] | None = None,
    tags: list[str] | None = None,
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
        call.project,
        call.actor,
        content,
        cues,
        scope=scope,
        replaces=replaces,
        sealed=sealed,
        cwd=call.cwd,
    )


def record_observation(
    call: ToolContext,
    about: str,
    topic: str,
    text: str,
    recall: list[str] | None = None,
    at: list[str] | None = None,
    before: list[str] | None = None,
    replaces: str | None = None,
    scope: Scope | None = None,
) -> object:
    """Privately note something about an entry, path or thing."""
    return writing.observe(
        call.project,
        call.actor,
        about,
        topic,
        text,
        Cues(recall or (), at or (), before or ()),
        scope=scope,
        replaces=replaces,
        cwd=call.cwd,
    )


def retract_note(call: ToolContext, id: str, reason: str) -> object:
    """Withdraw a note that proved wrong."""
    return writing.retract(call.project, call.actor, id, reason)
