"""OpenAI's Responses API. A tool in a namespace is named `namespace.tool`."""

import json
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from mnema.testing.exchange import Json, Reply, Request, Response, Say, read_turns


def read(path: str, body: Json) -> Request | None:
    if not urlsplit(path).path.endswith("/responses"):
        return None
    given = body["input"]
    items: list[Json] = [
        {"role": "system", "content": body.get("instructions") or ""},
        *([{"role": "user", "content": given}] if isinstance(given, str) else given),
    ]
    tools = tuple(name for item in (body, *items) for name in _names(item.get("tools") or ()))
    prompt = "\n".join(_text(item) for item in items if _from_user(item))
    texts = [None if _from_model(item) else _text(item) for item in items]
    return read_turns(body, tools, prompt, texts)


def write(request: Request, reply: Reply, serial: int) -> Response:
    used = reply.used
    item = {"id": f"item_{serial}", "status": "completed", **_item(reply, serial)}
    response = {
        "id": f"resp_{serial}",
        "object": "response",
        "status": "completed",
        "model": request.body["model"],
        "output": [item],
        "usage": {"input_tokens": used, "output_tokens": 1, "total_tokens": used + 1},
    }
    if not request.body.get("stream"):
        return Response.document(response)
    events: dict[str, Json] = {
        "response.created": {"response": {**response, "status": "in_progress", "output": []}},
        "response.output_item.done": {"output_index": 0, "item": item},
        "response.completed": {"response": response},
    }
    return Response.events(
        (name, json.dumps({"type": name, **event})) for name, event in events.items()
    )


def _item(reply: Reply, serial: int) -> Json:
    if isinstance(reply, Say):
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        return {"type": "message", "role": "assistant", "content": content}
    namespace, _, name = reply.name.rpartition(".")
    call = {"call_id": f"call_{serial}", "name": name}
    call |= {"namespace": namespace} if namespace else {}
    if isinstance(reply.arguments, str):
        return {"type": "custom_tool_call", **call, "input": reply.arguments}
    return {"type": "function_call", **call, "arguments": json.dumps(reply.arguments)}


def _names(tools: Iterable[Json]) -> Iterator[str]:
    for tool in tools:
        if tool["type"] == "namespace":
            yield from (f"{tool['name']}.{name}" for name in _names(tool["tools"]))
        else:
            yield tool.get("name", tool["type"])


def _from_model(item: Json) -> bool:
    return bool(item.get("role") == "assistant" or item.get("type", "").endswith("_call"))


def _from_user(item: Json) -> bool:
    return item.get("role") == "user" or item.get("type") == "agent_message"


def _text(item: Json) -> str:
    parts = item.get("content") or item.get("output") or ""
    return parts if isinstance(parts, str) else "\n".join(map(_part, parts))


def _part(part: Json) -> str:
    # What one agent sends another comes back as the model wrote it, which here is in the clear.
    return str(part.get("text") or part.get("encrypted_content") or "")
