"""Each model API's request is read into the same parts."""

import pytest

from mnema.testing.dialects import anthropic, gemini, openai_chat, openai_responses

USER, MODEL = {"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Mine"}
REQUESTS = {
    "/v1/messages": (
        anthropic,
        {
            "system": "Rules",
            "messages": [
                USER,
                MODEL,
                {"role": "user", "content": [{"type": "tool_result", "content": "Result"}]},
            ],
            "tools": [{"name": "edit"}],
        },
    ),
    "/models/large:generateContent": (
        gemini,
        {
            "systemInstruction": {"parts": [{"text": "Rules"}]},
            "contents": [
                {"role": "user", "parts": [{"text": "Hello"}]},
                {"role": "model", "parts": [{"text": "Mine"}]},
                {"role": "user", "parts": [{"functionResponse": {"response": {"a": "Result"}}}]},
            ],
            "tools": [{"functionDeclarations": [{"name": "edit"}]}],
        },
    ),
    "/v1/chat/completions": (
        openai_chat,
        {
            "messages": [
                {"role": "system", "content": [{"text": "Rules"}]},
                USER,
                MODEL,
                {"role": "tool", "content": "Result"},
            ],
            "tools": [{"type": "function", "function": {"name": "edit"}}],
        },
    ),
    "/v1/responses": (
        openai_responses,
        {
            "instructions": "Rules",
            "input": [USER, MODEL, {"type": "function_call_output", "output": "Result"}],
            "tools": [{"type": "function", "name": "edit"}],
        },
    ),
}


@pytest.mark.parametrize("path", REQUESTS)
def test_a_conversation_is_read(path):
    dialect, body = REQUESTS[path]

    request = dialect.read(path, body)

    assert request.text == "Rules\nHello\nResult"
    assert request.latest == "Result"
    assert request.prompt.strip() == "Hello"
    assert request.tools == ("edit",)
    assert not request.aside
    assert dialect.read(path, body | {"tools": []}).aside
    assert dialect.read("/other", body) is None
