"""An adaptation's settings, and all that it needs to go on after a kill."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, PositiveFloat, PositiveInt

from skillkit.errors import UsageError
from skillkit.skill.formats import parse
from skillkit.skill.workflow import Entry
from skillkit.storage import decode, write_private
from skillkit_runtime.learning.adaptation.curriculum import Exercise, Tried
from skillkit_runtime.learning.folders import refuse_in_use
from skillkit_runtime.learning.rollouts import Speaker
from skillkit_runtime.learning.workflows.population import Population
from skillkit_runtime.models.base import Usage

STATE = "state.json"


class Settings(BaseModel):
    """The defaults are those of CoAdapt-GUI's Table 9."""

    suite: str
    model: Speaker
    reflector: Speaker | None
    """With None the context stays as it is."""
    policy: bool
    tasks: list[str] = []
    held_out: list[str] = []
    source: list[Entry] = []
    guided: bool = False
    group: PositiveInt = 4
    variants: PositiveInt = 2
    rate: PositiveFloat = 3e-4
    retries: int = 3
    steps: PositiveInt = 50
    seed: int = 0


class Round(BaseModel):
    """A point of the learning curve."""

    groups: dict[int, Tried]
    """By variant."""
    rollouts: int
    """Spent so far, screening included."""
    loss: float | None = None
    reflection: str = ""

    @property
    def rewards(self) -> list[float]:
        return [reward for group in self.groups.values() for reward in group.rewards]


class State(BaseModel):
    format: Literal[1] = 1
    settings: Settings
    population: Population
    rounds: list[Round] = []
    batches: list[list[Exercise]] = []
    """Each is fixed before its first task is practised."""
    tried: list[Tried] = []
    """Screening and practice, in order."""
    rollouts: int = 0
    updates: int = 0
    usage: Usage = Usage()
    priced: float = 0
    """US dollars, of those calls whose price is known."""
    seconds: float = 0
    planned: int = 0
    """The rounds that were asked for."""

    @classmethod
    def open(cls, out: Path, settings: Settings) -> Self:
        if not (out / STATE).exists():
            refuse_in_use(out)
            return cls(settings=settings, population=Population.of(settings.source))
        state = parse(cls, str(out / STATE), decode((out / STATE).read_bytes()))
        if not state.rollouts:  # As after a slip in the model's name.
            return cls(settings=settings, population=Population.of(settings.source))
        movable = {"model": {"api_base"}, "reflector": {"api_base"}}
        then, now = (one.model_dump(exclude=movable) for one in (state.settings, settings))
        if changed := [name for name in now if now[name] != then[name]]:
            raise UsageError(f"{out} holds an adaptation with another {changed[0]}. Choose another folder.")
        state.settings = settings
        return state

    def spend(self, usage: Usage) -> None:
        self.usage += usage
        self.priced += usage.cost or 0

    def save(self, out: Path) -> None:
        write_private(out / STATE, self.model_dump_json().encode(), durable=True)
