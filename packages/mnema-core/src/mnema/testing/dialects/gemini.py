"""Google's Gemini API."""

import json
from collections.abc import Iterator
from urllib.parse import urlsplit

from mnema.testing.exchange import Json, Reply, Request, Response, Say, read_turns


def read(path: str, body: Json) -> Request | None:
    """Decode a request. The API takes its method in the path, so `Request.body` gains `stream`."""
    method = urlsplit(path).path.rpartition(":")[2]
    if method not in ("generateContent", "streamGenerateContent"):
        return None
    turns = [{**body.get("systemInstruction", {}), "role": "system"}, *body["contents"]]
    groups = (group.get("functionDeclarations", ()) for group in body.get("tools", ()))
    tools = tuple(tool["name"] for group in groups for tool in group)
    prompt = "\n".join(_text(turn, results=False) for turn in turns if turn.get("role") == "user")
    texts = [None if turn.get("role") == "model" else _text(turn) for turn in turns]
    return read_turns({**body, "stream": method == "streamGenerateContent"}, tools, prompt, texts)


def write(request: Request, reply: Reply, serial: int) -> Response:
    part: Json
    if isinstance(reply, Say):
        part = {"text": reply.text}
    else:
        part = {"functionCall": {"name": reply.name, "args": reply.arguments}}
    used = reply.used
    usage = {"promptTokenCount": used, "candidatesTokenCount": 1, "totalTokenCount": used + 1}
    candidate = {"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    whole = {"responseId": f"response-{serial}", "candidates": [candidate], "usageMetadata": usage}
    if request.body["stream"]:
        return Response.events([(None, json.dumps(whole))])
    return Response.document(whole)


def _text(turn: Json, *, results: bool = True) -> str:
    return "\n".join(piece for part in turn.get("parts", ()) for piece in _pieces(part, results))


def _pieces(part: Json, results: bool) -> Iterator[str]:
    if "text" in part:
        yield part["text"]
    elif "functionResponse" in part and results:
        yield from map(str, part["functionResponse"]["response"].values())
