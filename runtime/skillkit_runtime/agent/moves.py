"""What a model, or a host agent, may ask for, and what it is told came of it."""

from typing import Literal

from pydantic import BaseModel, Field

from skillkit_runtime.agent.gestures import FINGER
from skillkit_runtime.agent.sight import is_opaque
from skillkit_runtime.traces.trace import Step

COORDINATE_SCALE = 1000
SKILL_TOOLS = ("read", "write", "append", "list", "search", "create_failure", "query")
MIDDLE = [COORDINATE_SCALE // 2] * 2


class Move(BaseModel):
    do: Literal[
        "tap", "long_press", "type", "secret", "set", "scroll", "swipe", "key", "launch", "wait", "ask",
        "handover", "done", "fail", "push", "pull", "read", "write", "append", "list", "search",
        "create_failure", "query",
    ]  # fmt: skip
    on: int | None = None
    xy: list[int] | None = Field(None, min_length=2, max_length=2)
    text: str = ""
    file: str = ""
    irreversible: bool | None = None
    judged: bool = False
    step: int | None = None


class Stroke(Move):
    """A swipe from `xy` to another point, as GUI models give it."""

    do: Literal["swipe"] = "swipe"
    to: list[int]

    @classmethod
    def towards(cls, direction: str, start: list[int] | None) -> "Stroke":
        """`direction` is the finger's."""
        if direction not in FINGER:
            raise ValueError(f"a direction is one of {', '.join(FINGER)}")
        start = start or MIDDLE
        end = (at + way * COORDINATE_SCALE * 2 // 5 for at, way in zip(start, FINGER[direction], strict=True))
        return cls(xy=start, to=[min(max(at, 0), COORDINATE_SCALE - 1) for at in end])


def outcome_of(step: Step, *, by_coordinates: bool = False) -> str:
    """A line of the history that a model is shown."""
    if step.irreversible:
        return f"{step}; that was irreversible, and is done"
    unseen = by_coordinates or is_opaque(step.screen) or step.action.type in ("push", "pull")
    return f"{step}{'; nothing changed' if step.changed_nothing and not unseen else ''}"
