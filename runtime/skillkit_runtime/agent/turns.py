"""One turn of a model: what it is shown and what it answers. Runs and training samples both go through here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pydantic import BaseModel, Field

from skillkit.slots import Values
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.moves import Move
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.models.base import Message, Model


class Turn(BaseModel):
    note: str = ""
    actions: list[Move] = Field(min_length=1, max_length=8)


@dataclass(frozen=True)
class Situation:
    instruction: str
    screen: Screen
    values: Values = field(default_factory=dict)
    apps: Sequence[str] = ()
    guidance: Sequence[str] = ()
    """What holds for the whole task, and so can be cached."""
    notes: str = ""
    """What experience says about this screen."""
    history: Sequence[str] = ()
    brief: str = ""
    secrets: Sequence[str] = ()
    picture: bytes | None = None


class Dialect(Protocol):
    def ask(self, model: Model, situation: Situation) -> Turn:
        """Put the situation as this model expects it, and read its answer."""


@dataclass(frozen=True)
class JsonDialect:
    rules: str
    """The template of the standing instructions."""

    def messages(self, situation: Situation, *, vision: bool) -> list[Message]:
        now, picture = vars(situation), situation.picture
        files = any("." in str(value) for value in situation.values.values())
        rules = render(self.rules, vision=vision, files=files)
        return [
            Message("system", f"{rules}\n\n{render('task', **now)}", stable=True),
            Message("user", render("turn", **now), (picture,) if picture else ()),
        ]

    def ask(self, model: Model, situation: Situation) -> Turn:
        numbers = range(1, len(situation.screen.numbered) + 1)
        return model.ask(self.messages(situation, vision=model.vision), Turn, {"on": numbers})[0]


JSON = JsonDialect("acting")
SHORT = JsonDialect("acting_short")
"""For an adapter that has learned the actions, so that their list need not be paid for in every sample."""
JSON_DIALECTS = {"json": JSON, "short": SHORT}
