"""What a host and a model say to each other, whichever API carries it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, Protocol, Self

Json = Mapping[str, Any]


@dataclass(frozen=True)
class Say:
    """A reply in words, which ends the model's turn. `used` is as for a `ToolCall`."""

    text: str
    used: int = 1


@dataclass(frozen=True)
class ToolCall:
    """A reply that calls a tool, by the host's own name for it.

    `arguments` is text for a free-form tool, which only OpenAI's APIs have. `used` is the size of
    the context that the API reports with the call: a large one makes a host compact.
    """

    name: str
    arguments: Mapping[str, object] | str
    used: int = 1


Reply = Say | ToolCall


@dataclass(frozen=True)
class Request:
    """One request from the host. The model's own earlier words are in `body` only.

    Attributes:
        text: Everything the host gives the model to read, tool definitions aside.
        latest: The part of `text` that follows the model's last reply.
        prompt: The part of `text` spoken as the user, tool results aside.
        tools: The names of the tools on offer.
        aside: True for the host's housekeeping, such as asking for a title.
        body: The request as sent.
    """

    text: str
    latest: str
    prompt: str
    tools: tuple[str, ...]
    aside: bool
    body: Mapping[str, Any] = field(repr=False)


def read_turns(body: Json, tools: tuple[str, ...], prompt: str, turns: list[str | None]) -> Request:
    """Make a request from the text of each turn. None stands for a turn of the model's own."""
    latest = list(takewhile(lambda turn: turn is not None, reversed(turns)))[::-1]
    text, latest_text = ("\n".join(filter(None, part)) for part in (turns, latest))
    return Request(text, latest_text, prompt, tools, aside=not tools, body=body)


@dataclass(frozen=True)
class Response:
    """An HTTP body and its media type."""

    content_type: str
    content: bytes

    @classmethod
    def document(cls, value: object) -> Self:
        """One JSON value."""
        return cls("application/json", json.dumps(value).encode())

    @classmethod
    def events(cls, events: Iterable[tuple[str | None, str]]) -> Self:
        """Server-sent events, each an optional name and one line of data."""
        frames = (
            (f"event: {name}\n" if name else "") + f"data: {data}\n\n" for name, data in events
        )
        return cls("text/event-stream", "".join(frames).encode())


class Dialect(Protocol):
    """One model API's wire format. A module with these two functions is a dialect."""

    def read(self, path: str, body: Mapping[str, Any]) -> Request | None:
        """Decode a POST, or return None if `path` does not ask the model for a reply."""

    def write(self, request: Request, reply: Reply, serial: int) -> Response:
        """Encode a reply. `serial` differs for each request, for making identifiers."""
