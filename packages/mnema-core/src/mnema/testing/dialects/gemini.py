"""Google's Gemini API."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from typing import Any
from urllib.parse import urlsplit

from mnema.testing.exchange import Reply, Request, Response, Say

Json = Mapping[str, Any]


def read(path: str, body: Json) -> Request | None:
    """Decode a request. The API takes its method in the path, so `Request.body` gains `stream`."""
    method = urlsplit(path).path.rpartition(":")[2]
    if method not in ("generateContent", "streamGenerateContent"):
        return None
    turns = [{**body.get("systemInstruction", {}), "role": "system"}, *body["contents"]]
    latest = list(takewhile(lambda turn: turn.get("role") != "model", reversed(turns)))
    groups = (group.get("functionDeclarations", ()) for group in body.get("tools", ()))
    tools = tuple(tool["name"] for group in groups for tool in group)
    return Request(
        text=_text(turn for turn in turns if turn.get("role") != "model"),
        latest=_text(reversed(latest)),
        prompt=_text((turn for turn in turns if turn.get("role") == "user"), results=False),
        tools=tools,
        aside=not tools,
        body={**body, "stream": method == "streamGenerateContent"},
    )


def write(request: Request, reply: Reply, serial: int) -> Response:
    part: Json
    if isinstance(reply, Say):
        part = {"text": reply.text}
    else:
        part = {"functionCall": {"name": reply.name, "args": reply.arguments}}
    used = reply.used
    usage = {"promptTokenCount": used, "candidatesTokenCount": 1, "totalTokenCount": used + 1}
    candidate = {"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    response = {"responseId": f"response-{serial}", "candidates": [candidate]}
    whole = {**response, "usageMetadata": usage}
    if request.body["stream"]:
        return Response.events([(None, json.dumps(whole))])
    return Response.document(whole)


def _text(turns: Iterable[Json], *, results: bool = True) -> str:
    parts = (part for turn in turns for part in turn.get("parts", ()))
    return "\n".join(piece for part in parts for piece in _pieces(part, results))


def _pieces(part: Json, results: bool) -> Iterator[str]:
    if "text" in part:
        yield part["text"]
    elif "functionResponse" in part and results:
        yield from map(str, part["functionResponse"]["response"].values())
