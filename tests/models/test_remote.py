import json
import subprocess
import sys
import threading
import traceback
from types import SimpleNamespace

import pytest

from skillkit.errors import UsageError
from skillkit_runtime.models import remote
from skillkit_runtime.models.base import Message, ModelError
from skillkit_runtime.models.loading import load_model
from tests.model_server import ModelServer, Raw, completion, prompt_text
from tests.models.shapes import Turn

GOOD = {"title": "a {b} </think>", "moves": [{"do": "tap", "element": 3}]}
TEXT = json.dumps(GOOD)
CHAT = [Message("system", "Rules.", stable=True), Message("user", "Screen.", (b"\x89PNG...",))]


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(remote, "time", SimpleNamespace(sleep=slept.append))
    return slept


def scripted(*replies):
    queue = iter(replies)
    return ModelServer(lambda body: next(queue))


def ask(server, name="tiny", vision=None):
    return load_model(name, server.url, vision).ask(CHAT, Turn)


def test_loading_imports_no_model_library():
    code = (
        "import sys; from skillkit_runtime.models.loading import load_model;"
        "load_model('openai/gpt-5'); load_model('local:some/model');"
        "print({'litellm', 'torch', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("name", "sent"),
    [("tiny", "tiny"), ("Qwen/Qwen3-8B",) * 2, ("openai/tiny", "tiny"), ("hosted_vllm/openai/x", "openai/x")],
)
def test_own_server_needs_no_key_or_prefix(name, sent, capfd):
    with scripted(GOOD) as server:
        turn, usage = ask(server, name)
    (body,) = server.requests
    assert turn == Turn(**GOOD)
    assert (body["model"], usage.calls, usage.cost) == (sent, 1, None)
    assert body["messages"] == [
        {"role": "system", "content": "Rules."},
        {"role": "user", "content": "Screen."},
    ]
    assert body["max_tokens"] and "temperature" not in body
    assert capfd.readouterr().out == ""


def test_own_server_gets_no_provider_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up-for-a-test")
    with scripted(GOOD) as server:
        ask(server, "gpt-4o")
    assert "made-up" not in str(server.headers[0])


def test_openai_request_and_cost():
    with scripted(completion(TEXT, prompt_tokens=2000, cached_tokens=1024)) as server:
        _, usage = ask(server, "openai/gpt-4o")
    (body,) = server.requests
    move = {
        "do": {"enum": ["tap", "type", "done"], "type": "string"},
        "element": {"type": "integer"},
        "text": {"type": "string"},
    }
    moves = {"type": "array", "items": {"type": "object", "properties": move, "required": ["do"]}}
    assert body["response_format"]["json_schema"]["schema"] == {
        "type": "object",
        "properties": {"title": {"type": "string"}, "moves": moves, "sure": {"type": "boolean"}},
        "required": ["title", "moves"],
    }
    assert body["messages"][1]["content"][0]["image_url"]["url"].startswith("data:image/png;base64,")
    assert "cache_control" not in json.dumps(body)
    assert (usage.input_tokens, usage.cached_tokens) == (2000, 1024) and 0 < usage.cost < 0.01


def test_anthropic_request_is_cached():
    usage = {"input_tokens": 10, "output_tokens": 5, "cache_read_input_tokens": 900}
    content = [{"type": "text", "text": TEXT}]
    reply = {
        "id": "1",
        "model": "claude-sonnet-4-5",
        "content": content,
        "stop_reason": "end_turn",
        "usage": usage,
    }
    with scripted(Raw(200, reply)) as server:
        model = load_model("anthropic/claude-sonnet-4-5", server.url.removesuffix("/v1"))
        turn, used = model.ask(CHAT, Turn)
    (body,) = server.requests
    assert body["system"] == [{"type": "text", "text": "Rules.", "cache_control": {"type": "ephemeral"}}]
    assert [block["type"] for block in body["messages"][0]["content"]] == ["image", "text"]
    assert '"moves"' in json.dumps(body) and body["max_tokens"] == remote.MAX_TOKENS
    assert (turn, used.input_tokens, used.cached_tokens) == (Turn(**GOOD), 910, 900) and used.cost > 0


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        f"```json\n{TEXT}\n```",
        f'<think>Maybe {{"title": "no", "moves": []}}?</think>\n{TEXT}',
        f"For {{name}}, here it is: {TEXT} Good luck.",
    ],
)
def test_json_is_found_among_words(text):
    with scripted(text) as server:
        assert ask(server)[0] == Turn(**GOOD)


@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        ("I will tap.", "no JSON object"),
        ("", "no JSON object"),
        ('<think>Say {"title": "no", "moves": []} or', "no JSON object"),
        ({"title": "", "moves": [{"do": "fly"}]}, "moves.0.do"),
        (completion(TEXT[:-5], "length"), "cut off"),
    ],
)
def test_one_repair(bad, fault):
    with scripted(bad, GOOD) as server:
        turn, usage = ask(server)
    assert (turn, usage.calls) == (Turn(**GOOD), 2)
    assert fault in server.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize(("later", "calls"), [(["no"], 2), ([500] * 5, 1)])
def test_failure_carries_the_usage_so_far(later, calls):
    with scripted("nonsense", *later) as server, pytest.raises(ModelError) as failure:
        ask(server)
    assert failure.value.usage.calls == calls and len(server.requests) == 1 + len(later)


@pytest.mark.parametrize("name", ["tiny", "openai/tiny"])
def test_backs_off_and_honours_retry_after(name, pauses):
    limited = Raw(429, {"error": {"message": "slow down"}}, (("Retry-After", "17"),))
    with scripted(500, 503, limited, GOOD) as server:
        assert ask(server, name)[1].calls == 1
    assert pauses[0] < pauses[1] < pauses[2] == 17 and len(server.requests) == 4


def test_time_out_is_retried(monkeypatch, pauses):
    monkeypatch.setattr(remote, "TIMEOUT", 0.5)
    over = threading.Event()
    with ModelServer(lambda body: GOOD if pauses or over.wait(10) else 400) as server:
        assert ask(server)[0] == Turn(**GOOD)
        over.set()
    assert pauses


@pytest.mark.parametrize(("status", "advice"), [(400, "--model"), (401, "OPENAI_API_KEY"), (404, "/v1")])
def test_refusal_is_not_retried_and_shows_no_key(status, advice, monkeypatch, capfd):
    key = "made-up-for-a-test"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with (
        scripted(Raw(status, {"error": {"message": f"No: {key}"}})) as server,
        pytest.raises(UsageError, match=advice) as failure,
    ):
        ask(server, "openai/tiny")
    assert key not in "".join(traceback.format_exception(failure.value))
    assert len(server.requests) == 1 and capfd.readouterr() == ("", "")


def test_falls_back_to_plain_json_and_remembers():
    refusal = Raw(400, {"error": {"message": "response_format is not supported"}})
    with ModelServer(lambda body: refusal if "response_format" in body else GOOD) as server:
        model = load_model("tiny", server.url)
        assert model.ask(CHAT, Turn)[0] == model.ask(CHAT, Turn)[0] == Turn(**GOOD)
    assert len(server.requests) == 3 and '"moves"' in prompt_text(server.requests[-1])


@pytest.mark.parametrize(
    ("name", "base", "advice"),
    [
        ("openai/gpt-4o", None, "OPENAI_API_KEY"),
        ("nonesuch", None, "PROVIDER/NAME"),
        ("tiny", "localhost:8000", "takes a URL"),
        ("local:", None, "Name a model"),
    ],
)
def test_wrong_set_up_says_what_to_do(name, base, advice, monkeypatch):
    monkeypatch.setattr(remote._litellm(), "completion", lambda **_: pytest.fail("nothing may be sent"))
    with pytest.raises(UsageError, match=advice):
        load_model(name, base).ask(CHAT, Turn)
