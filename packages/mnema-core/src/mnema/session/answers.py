"""What plugins say at a moment, and what the host is told."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Verdict = Literal["refuse", "ask"]

NO_REASON = "A mnema plugin stopped this, and gave no reason."


# Released code may unpack the tuple, so it never gains a field.
class _SnippetFields(NamedTuple):
    text: str
    key: str = ""
    heading: str = ""
    rank: int = 50


class Snippet(_SnippetFields):
    """Text for the model, sent whole or not at all.

    A snippet with a `key` is sent once per session, until the context compacts. Lower ranks go
    first and are the last to be left out. Neighbours with the same `heading` share it.
    """

    item = ""

    def with_item(self, id: str) -> "Snippet":
        """The same snippet, known to show the recorded item with this id."""
        snippet = Snippet(*self)
        snippet.item = id
        return snippet


class Answer(NamedTuple):
    """What one plugin says at a moment. `omitted` counts snippets that it did not even offer."""

    verdict: Verdict | None = None
    reason: str = ""
    snippets: Sequence[Snippet] = ()
    omitted: int = 0
    warning: str = ""


class InsistentAnswer(Answer):
    """An answer that sends the agent back even a second time. The plugin must see that it ends."""


class Reply(NamedTuple):
    """Everything to tell the host: `text` is for the model, `warning` for the person."""

    verdict: Verdict | None = None
    reason: str = ""
    text: str = ""
    warning: str = ""
