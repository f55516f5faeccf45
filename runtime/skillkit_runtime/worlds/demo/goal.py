"""What a task wants of the phone, and the verdict on what it got."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from skillkit.slots import Value, fill, occurs
from skillkit_runtime.devices.base import Task, Verdict
from skillkit_runtime.worlds.demo.state import Change

Want = Change | Callable[[Change], bool]


def ask(template: str, **values: Value) -> Task:
    """The task that a template gives. A list reads as "A, B and C"."""
    spoken = {
        name: f"{', '.join(value[:-1])} and {value[-1]}" if isinstance(value, list) else value
        for name, value in values.items()
    }
    return Task(fill(template, spoken), values)


@dataclass
class Goal:
    task: Task
    wanted: Sequence[Want] = ()
    """Each must account for one change, and no change may be left over."""
    answer: str | None = None

    def judge(self, changes: Sequence[Change], answer: str | None) -> Verdict:
        missing = list(self.wanted)
        for change in changes:
            want = next((w for w in missing if (w(change) if callable(w) else w == change)), None)
            if want is None:
                return Verdict(False, wrong=True, reason=f"Not asked for: {change}")
            missing.remove(want)
        if missing:
            return Verdict(False, reason="What the task asks for has not been done.")
        if self.answer and not occurs(self.answer, answer or ""):
            return Verdict(False, wrong=bool(answer), reason=f"The answer is {self.answer}.")
        return Verdict(True)
