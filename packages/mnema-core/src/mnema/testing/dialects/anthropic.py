"""Anthropic's Messages API."""

import json
from collections.abc import Iterator
from urllib.parse import urlsplit

from mnema.testing.exchange import Json, Reply, Request, Response, Say, read_turns


def read(path: str, body: Json) -> Request | None:
    if urlsplit(path).path != "/v1/messages":
        return None
    turns = [{"role": "system", "content": body.get("system", "")}, *body["messages"]]
    tools = tuple(tool["name"] for tool in body.get("tools", ()))
    prompt = "\n".join(_text(turn, results=False) for turn in turns if turn["role"] == "user")
    texts = [None if turn["role"] == "assistant" else _text(turn) for turn in turns]
    return read_turns(body, tools, prompt, texts)


def write(request: Request, reply: Reply, serial: int) -> Response:
    block: Json
    if isinstance(reply, Say):
        stop, block = "end_turn", {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply.text}
        whole = {**block, "text": reply.text}
    else:
        stop = "tool_use"
        block = {"type": "tool_use", "id": f"toolu_{serial}", "name": reply.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
        whole = {**block, "input": reply.arguments}
    usage = {"input_tokens": reply.used, "output_tokens": 1}
    message = {
        "id": f"msg_{serial}",
        "type": "message",
        "role": "assistant",
        "model": request.body["model"],
        "content": [],
        "stop_reason": None,
        "usage": usage,
    }
    if not request.body.get("stream"):
        return Response.document({**message, "content": [whole], "stop_reason": stop})
    events: dict[str, Json] = {
        "message_start": {"message": message},
        "content_block_start": {"index": 0, "content_block": block},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": stop}, "usage": usage},
        "message_stop": {},
    }
    return Response.events(
        (name, json.dumps({"type": name, **event})) for name, event in events.items()
    )


def _text(turn: Json, *, results: bool = True) -> str:
    return "\n".join(_pieces(turn["content"], results))


def _pieces(content: str | list[Json], results: bool) -> Iterator[str]:
    if isinstance(content, str):
        yield content
        return
    for block in content:
        if block["type"] == "text":
            yield block["text"]
        elif block["type"] == "tool_result" and results:
            yield from _pieces(block.get("content", ""), results)
