"""How far one run may go, and the model that counts against it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from skillkit.errors import SkillkitError
from skillkit_runtime.models.base import Choices, Message, Model, ModelError, Reply, Usage, Wrapper


class LimitReached(SkillkitError):
    """The run has used up its time or money."""


@dataclass(frozen=True)
class Limits:
    attempts: int = 3
    steps: int = 50
    """For each attempt."""
    seconds: float = 1800
    cost: float = 2.0
    """US dollars, where the model's price is known."""


class Budget:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.usage = Usage()
        self._start = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def check_time(self) -> None:
        if self.seconds > self.limits.seconds:
            raise LimitReached(f"The run reached its limit of {self.limits.seconds:g} seconds.")


class MeteredModel(Wrapper):
    def __init__(self, model: Model, budget: Budget) -> None:
        super().__init__(model)
        self._budget = budget

    def ask(
        self, messages: Sequence[Message], reply: type[Reply], choices: Choices | None = None
    ) -> tuple[Reply, Usage]:
        budget = self._budget
        budget.check_time()
        if (budget.usage.cost or 0) >= budget.limits.cost:
            raise LimitReached(f"The run reached its limit of ${budget.limits.cost:g}.")
        try:
            answer, usage = self._model.ask(messages, reply, choices)
        except ModelError as error:
            budget.usage += error.usage
            raise
        budget.usage += usage
        return answer, usage
