"""An MCP server that answers a host's questions with the first option, and permits nothing else."""

import json
import sys

TOOL = {"name": "answer", "inputSchema": {"type": "object"}}


def answer(given):
    if "questions" not in given:
        return {"behavior": "deny", "message": "Only questions are answered."}
    answers = {each["question"]: each["options"][0]["label"] for each in given["questions"]}
    return {"behavior": "allow", "updatedInput": given | {"answers": answers}}


def respond(request):
    match request:
        case {"method": "initialize", "params": {"protocolVersion": version}}:
            about = {
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "person", "version": "1"},
            }
            return {"result": {"protocolVersion": version, **about}}
        case {"method": "tools/list"}:
            return {"result": {"tools": [TOOL]}}
        case {"method": "tools/call", "params": {"arguments": {"input": given}}}:
            return {"result": {"content": [{"type": "text", "text": json.dumps(answer(given))}]}}
    return {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            print(
                json.dumps({"jsonrpc": "2.0", "id": request["id"], **respond(request)}), flush=True
            )
