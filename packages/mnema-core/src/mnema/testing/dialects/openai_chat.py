"""OpenAI's Chat Completions API."""

import json
from urllib.parse import urlsplit

from mnema.testing.exchange import Json, Reply, Request, Response, Say, ToolCall, read_turns


def read(path: str, body: Json) -> Request | None:
    if not urlsplit(path).path.endswith("/chat/completions"):
        return None
    turns = body["messages"]
    tools = tuple(tool[tool["type"]]["name"] for tool in body.get("tools") or ())
    prompt = "\n".join(_text(turn) for turn in turns if turn["role"] == "user")
    texts = [None if turn["role"] == "assistant" else _text(turn) for turn in turns]
    return read_turns(body, tools, prompt, texts)


def write(request: Request, reply: Reply, serial: int) -> Response:
    message: Json
    if isinstance(reply, Say):
        stop, message = "stop", {"role": "assistant", "content": reply.text}
    else:
        call = {"index": 0, "id": f"call_{serial}", **_call(reply)}
        stop, message = "tool_calls", {"role": "assistant", "content": None, "tool_calls": [call]}
    used = reply.used
    usage = {"prompt_tokens": used, "completion_tokens": 1, "total_tokens": used + 1}
    head = {"id": f"chatcmpl-{serial}", "created": 0, "model": request.body["model"]}
    if not request.body.get("stream"):
        choices = [{"index": 0, "message": message, "finish_reason": stop}]
        return Response.document(
            {**head, "object": "chat.completion", "choices": choices, "usage": usage}
        )
    chunks: list[Json] = [
        {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
    ]
    lines = [json.dumps({**head, "object": "chat.completion.chunk", **chunk}) for chunk in chunks]
    return Response.events((None, line) for line in [*lines, "[DONE]"])


def _call(call: ToolCall) -> Json:
    if isinstance(call.arguments, str):
        return {"type": "custom", "custom": {"name": call.name, "input": call.arguments}}
    function = {"name": call.name, "arguments": json.dumps(call.arguments)}
    return {"type": "function", "function": function}


def _text(message: Json) -> str:
    parts = message.get("content") or ""
    return parts if isinstance(parts, str) else "\n".join(part.get("text", "") for part in parts)
