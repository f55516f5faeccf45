"""Telling a loop from progress where no screen comes back exactly, as with a clock or a counter on it."""

import re
from collections.abc import Sequence

from skillkit_runtime.traces.trace import Step

_ROUNDS = 4
_LONGEST_ROUND = 4


def _content(step: Step) -> set[str]:
    """What came of a step, without the digits that tick by themselves."""
    elements = step.after.elements if step.after else []
    shown = {re.sub(r"\d+", "", text) for element in elements for text in element.own_texts}
    return shown | {element.entered for element in elements}


def goes_in_circles(steps: Sequence[Step]) -> bool:
    """Whether the same few actions have gone round and round, and the last two rounds showed nothing new."""
    for length in range(2, min(_LONGEST_ROUND, len(steps) // _ROUNDS) + 1):
        recent = steps[-length * _ROUNDS :]
        names = list(map(str, recent))
        keypad = all(step.target and step.target.label.isdigit() for step in recent)
        if len(set(names)) > 1 and names == names[:length] * _ROUNDS and not keypad:
            known = set[str]().union(*map(_content, recent[: length * 2]))
            if all(_content(step) <= known for step in recent[length * 2 :]):
                return True
    return False
