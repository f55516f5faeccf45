"""Drawing a local model's replies at random, and the record of each draw that training needs."""

from dataclasses import dataclass, field
from random import Random

from skillkit_runtime.models.base import Message
from skillkit_runtime.models.replies import Schema


@dataclass(frozen=True)
class Decision:
    messages: list[Message]
    schema: Schema | None
    temperature: float
    tokens: list[int]
    log_probs: list[float]


@dataclass(frozen=True)
class Sampling:
    temperature: float
    random: Random
    decisions: list[Decision] = field(default_factory=list)
