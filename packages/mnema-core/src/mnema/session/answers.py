"""What plugins say at a moment, and what the host is told."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Verdict = Literal["refuse", "ask"]

NO_REASON = "A mnema plugin stopped this, and gave no reason."


class Snippet(NamedTuple):
    """Text for the model, sent whole or not at all.

    A snippet with a `key` is sent once per session, until the context compacts. Lower ranks go
    first and are the last to be left out. Neighbours with the same `heading` share it. `item`
    is the id of the recorded item that it shows, if any.
    """

    text: str
    key: str = ""
    heading: str = ""
    rank: int = 50
    item: str = ""


class Answer(NamedTuple):
    """What one plugin says at a moment. `omitted` counts snippets that it did not even offer.

    With `insists`, a refusal at a turn's end counts even if the agent was sent back already. The
    plugin must then see to it that this ends.
    """

    verdict: Verdict | None = None
    reason: str = ""
    snippets: Sequence[Snippet] = ()
    omitted: int = 0
    warning: str = ""
    insists: bool = False


class Reply(NamedTuple):
    """Everything to tell the host: `text` is for the model, `warning` for the person."""

    verdict: Verdict | None = None
    reason: str = ""
    text: str = ""
    warning: str = ""
