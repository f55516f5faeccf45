"""The seam between the agent and a language model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from pydantic import BaseModel

from skillkit.errors import SkillkitError

Reply = TypeVar("Reply", bound=BaseModel)
Choices = Mapping[str, Sequence[str | int]]


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str
    images: tuple[bytes, ...] = ()
    """PNG or JPEG, already sized for the model."""
    stable: bool = False
    """Later calls repeat the conversation up to here, so it is worth caching."""


class Usage(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cost: float | None = 0.0
    """US dollars, or None where a price is unknown."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


class Prose(BaseModel):
    """As a reply type: the model's whole text, held to no schema. A subclass says what is wrong with it."""

    text: str

    @staticmethod
    def check(text: str) -> None:
        """Raises ValueError, in words that the model is then told."""


class ModelError(SkillkitError):
    """No valid reply came, after the retries and the one repair."""

    def __init__(self, message: str, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.usage = usage or Usage()


class NoOpinion(ModelError):
    """A model that was trained only to act was asked to plan or to judge, and did not."""


class Unreachable(ModelError):
    """The server did not answer, which may be over in a moment."""


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def vision(self) -> bool: ...

    def ask(
        self, messages: Sequence[Message], reply: type[Reply], choices: Choices | None = None
    ) -> tuple[Reply, Usage]:
        """A validated reply. `choices` names the values that a property, at any depth, may take this
        time; a model that can be held to them is, and the caller checks them in any case."""


class Wrapper:
    """The part of a Model that stays as it is when another is put around it."""

    def __init__(self, model: Model) -> None:
        self._model, self.name = model, model.name

    @property
    def vision(self) -> bool:
        return self._model.vision
