"""EvoSkill-GUI's ablations, put around the model so that the loop itself has no such switches."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillkit_runtime.agent.critic import Critique
from skillkit_runtime.agent.moves import Move
from skillkit_runtime.agent.turns import Dialect, Situation, Turn
from skillkit_runtime.models.base import Choices, Message, Model, Reply, Usage, Wrapper

_EDITS = ("write", "append", "create_failure")


class Leaky(Wrapper):
    """No isolation: the critic goes on from the executor's last turn, with its skill and its reasoning."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._acting: list[Message] = []

    def ask(
        self, messages: Sequence[Message], reply: type[Reply], choices: Choices | None = None
    ) -> tuple[Reply, Usage]:
        if issubclass(reply, Critique):
            messages = [*messages, *(Message("user", said.text) for said in self._acting)]
        answer, usage = self._model.ask(messages, reply, choices)
        if isinstance(answer, Turn):
            self._acting = [*messages, Message("assistant", answer.model_dump_json(exclude_defaults=True))]
        return answer, usage


@dataclass(frozen=True)
class WithoutEdits:
    """No in-rollout edits: the skill can be read while acting, and changes only between attempts."""

    dialect: Dialect

    def ask(self, model: Model, situation: Situation) -> Turn:
        turn = self.dialect.ask(model, situation)
        kept = [move for move in turn.actions if move.do not in _EDITS]
        return turn.model_copy(update={"actions": kept or [Move(do="list")]})
