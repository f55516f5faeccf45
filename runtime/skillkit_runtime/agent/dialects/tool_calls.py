"""Qwen's mobile_use tool call, which GUI-Owl and MAI-UI write too, each with a few actions of its own."""

import json
from typing import get_args

from skillkit.ui.action import Key
from skillkit_runtime.agent.dialects.frames import Frame
from skillkit_runtime.agent.dialects.native import Call
from skillkit_runtime.agent.moves import Move, Stroke
from skillkit_runtime.agent.turns import Situation

_OPENING = "<tool_call>"
_WITH_TEXT = {
    "type": "type", "open": "launch", "answer": "done", "ask_user": "ask",
    "interact": "handover", "call_user": "handover", "calluser": "handover",
}  # fmt: skip
_KEY_NAMES = {"menu": "recents", "app_switch": "recents", "del": "delete"}


def find(text: str) -> Call:
    before, opened, rest = text.partition(_OPENING)
    if not opened:
        raise ValueError(f"it holds no {_OPENING}")
    value, end = json.JSONDecoder(strict=False).raw_decode(rest := rest.lstrip())
    if _OPENING in rest[end:]:
        raise ValueError("it holds more than one action")
    match value:
        case {"name": "mobile_use", "arguments": {"action": str(action)} as arguments}:
            return Call(before, action, arguments)
    raise ValueError('it must be {"name": "mobile_use", "arguments": {"action": ...}}')


def _key(written: str) -> Move:
    name = written.lower().removeprefix("keycode_")
    if (key := _KEY_NAMES.get(name, name)) not in get_args(Key):
        raise ValueError(f"there is no key {written[:40]} here")
    return Move(do="key", text=key)


def moves(call: Call, frame: Frame, situation: Situation) -> list[Move]:
    given = call.arguments

    def point(name: str = "coordinate") -> list[int]:
        return frame.point(given.get(name))

    match call.name:
        case "click":
            return [Move(do="tap", xy=point())]
        case "long_press":
            return [Move(do="long_press", xy=point())]
        case "swipe" if "direction" in given and "coordinate2" not in given:
            return [Stroke.towards(call.text("direction"), point() if given.get("coordinate") else None)]
        case "swipe" | "scroll":
            return [Stroke(xy=point(), to=point("coordinate2"))]
        case "drag":
            return [Stroke(xy=point("start_coordinate"), to=point("end_coordinate"))]
        case name if name in _WITH_TEXT:
            return [Move.model_validate({"do": _WITH_TEXT[name], "text": call.text("text")})]
        case "system_button" | "key":
            return [_key(call.text("text" if call.name == "key" else "button"))]
        case "wait":
            return [Move(do="wait")]
        case "terminate":
            return [Move(do="done" if call.text("status").lower() == "success" else "fail")]
    raise call.unknown()
