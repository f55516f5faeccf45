"""Keeping passwords out of what is printed and stored."""

import re
from collections.abc import Iterable, Sequence

from skillkit.slots import Value
from skillkit.ui.element import MASK
from skillkit_runtime.traces.trace import Episode, Step, Trace

_UNMISTAKABLE = 8


def pattern_of(value: str) -> str:
    """A four-digit code is part of many a phone number by chance."""
    return re.escape(value) if len(value) >= _UNMISTAKABLE else rf"(?<![^\W_]){re.escape(value)}(?![^\W_])"


def masked(text: str, values: Iterable[str]) -> str:
    for value in sorted(values, key=len, reverse=True):
        text = re.sub(pattern_of(value), MASK, text)
    return text


def is_password(step: Step) -> bool:
    """Whether it types an ordinary value, such as an argument, into a password field."""
    typed = step.action.type == "type" and step.action.text not in ("", MASK)
    return typed and step.target is not None and step.target.password


def without_password(step: Step, passwords: Sequence[str]) -> Step:
    words = {"note": masked(step.note, passwords), "handover": masked(step.handover, passwords)}
    typed = {"text": masked(step.action.text, passwords)} if step.action.text else {}
    return step.model_copy(update={"action": step.action.model_copy(update=typed), **words})


def without_passwords(trace: Trace, passwords: Sequence[str]) -> Trace:
    """A copy in which the run's own words do not hold them. The app's screens stay as they are."""

    def hide(text: str) -> str:
        return masked(text, passwords)

    def argument(value: Value) -> Value:
        return (
            list(map(hide, value))
            if isinstance(value, list)
            else hide(value)
            if isinstance(value, str)
            else value
        )

    def episode(one: Episode) -> Episode:
        words = {"answer": one.answer and hide(one.answer), "diagnosis": hide(one.diagnosis)}
        return one.model_copy(
            update={"steps": [without_password(step, passwords) for step in one.steps], **words}
        )

    update = {
        "instruction": hide(trace.instruction),
        "args": {name: argument(value) for name, value in trace.args.items()},
        "reason": hide(trace.reason),
        "episodes": list(map(episode, trace.episodes)),
    }
    return trace.model_copy(update=update) if passwords else trace
