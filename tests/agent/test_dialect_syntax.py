import random

import pytest

from skillkit.errors import UsageError
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.dialects.choosing import NATIVE_DIALECTS, dialect_for, load_speaker
from skillkit_runtime.agent.dialects.frames import Frame
from skillkit_runtime.agent.turns import JSON, SHORT, Situation
from tests.gui_models import SPEAKERS

QWEN = SPEAKERS["qwen3-vl"]


def read(dialect, text, **situation):
    turn = NATIVE_DIALECTS[dialect].read(text, Frame(1000, 1000), Situation("", Screen([]), **situation))
    return [{"do": move.do} | move.model_dump(exclude_defaults=True) for move in turn.actions]


def test_the_name_gives_the_dialect_unless_one_is_chosen():
    for dialect, speaker in SPEAKERS.items():
        assert dialect_for(speaker.name, None) is NATIVE_DIALECTS[dialect]
    assert dialect_for("ollama_chat/qwen2.5vl:7b", None) is NATIVE_DIALECTS["qwen2.5-vl"]
    assert dialect_for("openai/gpt-5", None) is dialect_for("Qwen/Qwen3-8B", None) is JSON
    assert dialect_for(QWEN.name, "json") is load_speaker(QWEN.name, None, False, None)[1] is JSON
    assert dialect_for("mine", "short") is SHORT
    assert dialect_for("mine", "UI-TARS-1.5") is NATIVE_DIALECTS["ui-tars-1.5"]
    with pytest.raises(UsageError, match=r"json, .*autoglm"):
        dialect_for("mine", "tars")
    with pytest.raises(UsageError, match="--no-vision"):
        load_speaker("mine", None, False, "autoglm")


@pytest.mark.parametrize(
    ("dialect", "text", "moves"),
    [
        ("qwen3-vl", QWEN.say("system_button", button="Back"), [{"do": "key", "text": "back"}]),
        ("qwen3-vl", QWEN.say("key", text="KEYCODE_ENTER"), [{"do": "key", "text": "enter"}]),
        ("qwen3-vl", QWEN.say("terminate", status="failure"), [{"do": "fail"}]),
        ("qwen3-vl", QWEN.say("answer", text=42), [{"do": "done", "text": "42"}]),
        ("qwen3-vl", QWEN.tap([1000, 0]), [{"do": "tap", "xy": [999, 0]}]),
        ("qwen3-vl", QWEN.type("<tool_call>"), [{"do": "type", "text": "<tool_call>"}]),
        ("gui-owl", QWEN.say("interact", text="Log in"), [{"do": "handover", "text": "Log in"}]),
        ("mai-ui", QWEN.say("terminate", status="fail"), [{"do": "fail"}]),
        ("mai-ui", QWEN.say("swipe", direction="up"), [{"do": "swipe", "xy": [500, 500], "to": [500, 100]}]),
        ("mai-ui", f"<thinking>{QWEN.done()}</thinking>{QWEN.say('wait')}", [{"do": "wait"}]),
        (
            "ui-tars",
            "Action: type(content='it's \\'a\\'\\nb 你好\\n')",
            [{"do": "type", "text": "it's 'a'\nb 你好"}, {"do": "key", "text": "enter"}],
        ),
        ("ui-tars", "Action: long_press(start_box='[10,20,30,40]')", [{"do": "long_press", "xy": [20, 30]}]),
        ("ui-tars", "Thought: No Action: finished() yet.\nAction: press_home()", [{"do": "key", "text": "home"}]),
        ("ui-tars", "Action: finished(content='DONE: 7')", [{"do": "done", "text": "7"}]),
        ("autoglm", 'do(action="Type", text="say "hi" in C:\\new")', [{"do": "type", "text": 'say "hi" in C:\\new'}]),
        ("autoglm", 'do(action="Type", text="")', [{"do": "type"}]),
        ("autoglm", 'Not finish(message="x") yet.\ndo(action="Back")', [{"do": "key", "text": "back"}]),
        ("autoglm", '点击。do(action="Tap", element=[1,2], message="支付")',
         [{"do": "tap", "xy": [1, 2], "irreversible": True}]),
        ("autoglm", 'finish(message="FAILED: no such app")', [{"do": "fail", "text": "no such app"}]),
    ],
)  # fmt: skip
def test_actions_become_moves(dialect, text, moves):
    assert read(dialect, text) == moves


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("qwen3-vl", QWEN.tap([5, 5]) + QWEN.done()),
        ("qwen3-vl", QWEN.tap([540, 1800])),
        ("qwen3-vl", QWEN.tap([-5, 5])),
        ("qwen3-vl", QWEN.say("terminate")),
        ("qwen3-vl", QWEN.say("key", text="power")),
        ("mai-ui", f"<thinking>Perhaps {QWEN.done()}"),
        ("mai-ui", QWEN.say("double_click", coordinate=[5, 5])),
        ("ui-tars", "Action: type(content='a')\n\ntype(content='b')"),
        ("ui-tars", "Action: type(content='a')\n\npress_back()"),
        ("autoglm", 'finish(message="x") is wrong, so do(action="Back")'),
        ("autoglm", 'do(action="Tap", element=[__import__("os")])'),
        ("autoglm", "任务已完成"),
    ],
)
def test_what_is_not_one_clear_action_is_unreadable(dialect, text):
    with pytest.raises(ValueError):
        read(dialect, text)


def test_an_ending_without_a_verdict_does_not_complete_a_flows_step():
    assert read("autoglm", 'finish(message="Not found")', brief="Read the code.")[0]["do"] == "fail"
    assert read("autoglm", 'finish(message="DONE: 12")', brief="Read the code.") == [
        {"do": "done", "text": "12"}
    ]


def test_a_stored_password_is_typed_by_name():
    assert read("qwen3-vl", QWEN.type("secret:bank"), secrets=["bank"]) == [{"do": "secret", "text": "bank"}]


@pytest.mark.parametrize("dialect", SPEAKERS)
def test_a_damaged_action_never_crashes_the_reader_or_ends_the_task(dialect):
    speaker, dice, unreadable = SPEAKERS[dialect], random.Random(dialect), 0
    for _ in range(400):
        text = dice.choice([speaker.tap([10, 20]), speaker.type("a"), speaker.swipe_up([9, 90], [9, 9])])
        start = dice.randrange(len(text))
        filler = dice.choice(["", "'", '"', "[", "{}", "null", "\n", "9" * 400, "\\", ")"])
        try:
            moves = read(dialect, text[:start] + filler + text[start + dice.choice([0, 1, 5, 999]) :])
        except ValueError:
            unreadable += 1
        else:
            assert moves[0]["do"] != "done"
    assert 100 < unreadable < 400
