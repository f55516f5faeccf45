"""UI-TARS and AutoGLM write an action like a Python call, but do not always escape the quotes in its text."""

import re

from skillkit_runtime.agent.dialects.frames import Frame
from skillkit_runtime.agent.dialects.native import Call
from skillkit_runtime.agent.moves import Move, Stroke
from skillkit_runtime.agent.turns import Situation

_CALL = re.compile(r"(\w+)\((.*)\)", re.DOTALL)
_ARGUMENT = re.compile(r"""\s*(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\[[^\]]*\]|[\w.]+))\s*(?:,|\Z)""")
_FREE_TEXT = re.compile(r"""\s*(text|content|message)\s*=\s*(["'])(.*)\2\s*\Z""", re.DOTALL)
_RUNS_ON = re.compile(r"""["']\s*(,\s*\w+\s*=\s*["'\[]|\)[^(]*\w\((\w+\s*=|\)))""")
_ESCAPE = re.compile(r"""\\([n'"\\])""")
_TARS_ACTION = re.compile(r"^[ \t]*Action:\s*(?=\w+\()", re.MULTILINE)
_GLM_ACTION = r"(?=do\(\s*action\s*=|finish\()"
_VERDICT = re.compile(r"\s*(?:(DONE|FAILED)\b\s*[:：]?)?\s*(.*)", re.DOTALL)


def _call(text: str, start: re.Match[str] | None) -> Call:
    written = start and _CALL.fullmatch(text[start.end() :].strip().removesuffix("</answer>").strip())
    if not (start and written):
        raise ValueError("it does not end with an action")
    rest, arguments = written[2].strip(), {}
    while rest:
        if (found := _FREE_TEXT.match(rest)) and not _RUNS_ON.search(found[3]):
            arguments[found[1]] = found[3]
        elif found := _ARGUMENT.match(rest):
            arguments[found[1]] = found[2] or found[3] or found[4] or ""
        else:
            raise ValueError("it must end with exactly one action, whose arguments are named")
        rest = rest[found.end() :]
    return Call(text[: start.start()], written[1], arguments)


def _ending(message: str, situation: Situation) -> Move:
    """Neither model has a status for failure, so the prompts ask for one. Where it is left out, the end of
    a task is judged anyway, but a flow would go on from its step as if that had been done."""
    verdict, text = _VERDICT.findall(message)[0]
    return Move(do="fail" if verdict == "FAILED" or (situation.brief and not verdict) else "done", text=text)


def find_tars(text: str) -> Call:
    return _call(text, _TARS_ACTION.search(text))


def tars_moves(call: Call, frame: Frame, situation: Situation) -> list[Move]:
    given = call.arguments
    start = given.get("point") or given.get("start_point") or given.get("start_box")
    end = given.get("end_point") or given.get("end_box")

    def unescaped(text: str) -> str:
        return _ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else escape[1], text)

    match call.name:
        case "click":
            return [Move(do="tap", xy=frame.point(start))]
        case "long_press":
            return [Move(do="long_press", xy=frame.point(start))]
        case "scroll" if not end:
            return [Move(do="scroll", xy=frame.point(start) if start else None, text=call.text("direction"))]
        case "scroll" | "drag":
            return [Stroke(xy=frame.point(start), to=frame.point(end))]
        case "type":
            text = unescaped(call.text("content"))
            typing, enter = Move(do="type", text=text.removesuffix("\n")), Move(do="key", text="enter")
            return [enter] if text == "\n" else [typing, enter] if text.endswith("\n") else [typing]
        case "open_app":
            return [Move(do="launch", text=call.text("app_name"))]
        case "press_home" | "press_back":
            return [Move(do="key", text=call.name.removeprefix("press_"))]
        case "wait":
            return [Move(do="wait")]
        case "call_user":
            return [Move(do="handover", text=call.before.strip().removeprefix("Thought:").strip())]
        case "finished":
            return [_ending(unescaped(given.get("content", "")), situation)]
    raise call.unknown()


def find_glm(text: str) -> Call:
    """Its thoughts may come without tags, and may mention an action in mid-sentence."""
    places = (r"<answer>\s*", r"(?m)^\s*", r"\b")
    call = _call(text, next(filter(None, (re.search(place + _GLM_ACTION, text) for place in places)), None))
    return call._replace(name=call.text("action")) if call.name == "do" else call


def glm_moves(call: Call, frame: Frame, situation: Situation) -> list[Move]:
    given = call.arguments
    match call.name:
        case "Tap":
            # A message is its way to mark a payment or the like.
            flag = True if given.get("message") else None
            return [Move(do="tap", xy=frame.point(given.get("element")), irreversible=flag)]
        case "Long Press":
            return [Move(do="long_press", xy=frame.point(given.get("element")))]
        case "Swipe":
            return [Stroke(xy=frame.point(given.get("start")), to=frame.point(given.get("end")))]
        case "Type" | "Type_Name":
            return [Move(do="type", text=call.text("text"))]
        case "Launch":
            return [Move(do="launch", text=call.text("app"))]
        case "Back" | "Home":
            return [Move(do="key", text=call.name.lower())]
        case "Wait" | "Note" | "Call_API":  # What it wants noted is in its thoughts, which are kept.
            return [Move(do="wait")]
        case "Take_over":
            return [Move(do="handover", text=call.text("message"))]
        case "Interact":
            return [Move(do="ask", text=given.get("message") or "Several choices fit. Which do you mean?")]
        case "finish":
            return [_ending(given.get("message", ""), situation)]
    raise call.unknown()
