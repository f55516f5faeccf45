"""The request bodies that litellm sends to each kind of server, as a loopback server receives them."""

import base64
import json
from types import SimpleNamespace

import pytest

from skillkit_runtime.agent.dialects import tool_calls
from skillkit_runtime.models import remote
from skillkit_runtime.models.base import Message, ModelError
from skillkit_runtime.models.loading import load_model
from skillkit_runtime.models.replies import ask_in_prose
from tests.model_server import ModelServer, Raw, completion
from tests.models.shapes import Turn
from tests.screens import screen

GOOD = {"title": "a", "moves": [{"do": "tap", "element": 3}]}
NAMES = [
    "openai/gpt-5", "openai/gpt-5.4", "anthropic/claude-sonnet-4-5", "anthropic/claude-opus-5-5",
    "anthropic/claude-unheard-of", "gemini/gemini-2.5-flash", "ollama_chat/tiny", "ollama/tiny", "hosted_vllm/tiny",
]  # fmt: skip


@pytest.fixture(scope="module")
def picture():
    from skillkit_runtime.worlds.drawing import draw

    return draw(screen())


def answer(name, body, text):
    if name.startswith("anthropic"):
        tool = body.get("tool_choice", {}).get("name")
        used = tool and {"type": "tool_use", "id": "1", "name": tool, "input": json.loads(text)}
        return Raw(200, {
            "id": "1", "model": body["model"], "content": [used or {"type": "text", "text": text}],
            "stop_reason": "tool_use" if used else "end_turn", "usage": {"input_tokens": 10, "output_tokens": 5},
        })  # fmt: skip
    if name.startswith("gemini"):
        candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}
        usage = {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15}
        return Raw(200, {"candidates": [candidate], "usageMetadata": usage})
    if name.startswith("ollama"):
        message = {"role": "assistant", "content": text}
        return Raw(200, {"message": message, "done": True, "prompt_eval_count": 10, "eval_count": 5})
    return completion(text, prompt_tokens=10)


def exchange(name, picture, ask, reply):
    """What `ask` gives, and the requests that held a conversation. Ollama is also asked about its model."""

    def respond(body):
        return reply(body) if body.keys() & {"messages", "contents"} else Raw(200, {})

    with ModelServer(respond) as server:
        base = server.url if name.startswith(("openai", "hosted")) else server.url.removesuffix("/v1")
        chat = [Message("system", "Rules.", stable=True), Message("user", "Screen.", (picture,))]
        result = ask(load_model(name, base, vision=True), chat)
    return result, [body for body in server.requests if body.keys() & {"messages", "contents"}]


def schema_and_limit(name, body):
    if name.startswith("anthropic"):
        form = body.get("output_format") or body.get("output_config", {}).get("format")
        return form["schema"] if form else body["tools"][0]["input_schema"], body["max_tokens"]
    if name.startswith("gemini"):
        config = body["generationConfig"]
        return config["response_json_schema"], config["max_output_tokens"]
    if name.startswith("ollama"):
        return body["format"], body["options"]["num_predict"]
    limit = body["max_completion_tokens" if name.startswith("openai") else "max_tokens"]
    return body["response_format"]["json_schema"]["schema"], limit


@pytest.mark.parametrize("name", NAMES)
def test_structured_request(name, picture):
    (turn, usage), (body,) = exchange(
        name,
        picture,
        lambda model, chat: model.ask(chat, Turn),
        lambda body: answer(name, body, json.dumps(GOOD)),
    )
    sent, (schema, limit) = json.dumps(body), schema_and_limit(name, body)
    assert (turn, usage.input_tokens) == (Turn(**GOOD), 10)
    assert schema["required"] == ["title", "moves"] and "$ref" not in sent and 0 < limit <= remote.MAX_TOKENS
    assert "Rules." in sent and base64.b64encode(picture).decode() in sent and "temperature" not in sent
    assert ("cache_control" in sent) == name.startswith("anthropic")
    assert ("tool_choice" in body) == ("unheard-of" in name)  # The newest Claude models refuse a forced tool.
    assert (usage.cost is None) == name.endswith(("tiny", "unheard-of"))


@pytest.mark.parametrize("name", NAMES)
def test_request_for_prose(name, picture):
    (text, _), (body,) = exchange(
        name,
        picture,
        lambda model, chat: ask_in_prose(model, chat, str),
        lambda body: answer(name, body, "Hi"),
    )
    sent = json.dumps(body)
    assert text == "Hi" and not any(word in sent for word in ('schema"', 'format"', '"tool_choice"'))
    assert ('"temperature": 0' in sent) == name.endswith("tiny")


@pytest.mark.parametrize("name", NAMES)
def test_only_our_own_retries_are_made(name, picture, monkeypatch):
    monkeypatch.setattr(remote, "time", SimpleNamespace(sleep=lambda seconds: None))

    def ask(model, chat):
        with pytest.raises(ModelError, match="did not answer"):
            model.ask(chat, Turn)

    assert len(exchange(name, picture, ask, lambda body: 500)[1]) == 1 + len(remote.BACKOFF)


def test_a_tool_call_that_the_server_took_out_of_the_text_is_read(picture):
    call = {"function": {"name": "mobile_use", "arguments": {"action": "click", "coordinate": [1, 2]}}}
    reply = Raw(200, {"message": {"role": "assistant", "content": "", "tool_calls": [call]}, "done": True})
    (found, _), _ = exchange(
        "ollama/tiny",
        picture,
        lambda model, chat: ask_in_prose(model, chat, tool_calls.find),
        lambda body: reply,
    )
    assert found.arguments == call["function"]["arguments"]


@pytest.mark.parametrize("name", ["anthropic/claude-sonnet-4-5", "gemini/gemini-2.5-flash", "ollama/tiny"])
def test_prose_that_was_cut_off_is_not_used(name, picture):
    def cut_off(body):
        whole = json.dumps(answer(name, body, "Hi").body).replace("end_turn", "max_tokens")
        return Raw(200, json.loads(whole.replace("STOP", "MAX_TOKENS")) | {"done_reason": "length"})

    with pytest.raises(ModelError, match="cut off"):
        exchange(name, picture, lambda model, chat: ask_in_prose(model, chat, str), cut_off)
