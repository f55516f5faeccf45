"""The Python interface: search a library and run its skills, from scripts and tests."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from skillkit.library.library import Library
from skillkit.skill.changes import in_words
from skillkit.skill.skill import Skill
from skillkit.slots import Value, Values
from skillkit_runtime.agent.choosing import Chooser, choose
from skillkit_runtime.agent.dialects.choosing import load_speaker
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.person import Nobody, Person
from skillkit_runtime.agent.run import Result, Setup, check_task
from skillkit_runtime.agent.turns import JSON, Dialect
from skillkit_runtime.interfaces.connect import Connection, open_device
from skillkit_runtime.learning.briefing import briefing_for
from skillkit_runtime.models.base import Model


class Plan(BaseModel):
    skill: str
    args: dict[str, Value]
    steps: list[str]


class Agent:
    """Holds its device from the first use to the end of the `with` block. Names are as on the command line."""

    def __init__(
        self,
        device: str | None = None,
        *,
        library: Path | str | None = None,
        model: str | None = None,
        api_base: str | None = None,
        vision: bool | None = None,
        dialect: str | None = None,
        adapted: Path | str | None = None,
        person: Person | None = None,
        limits: Limits | None = None,
        starters: bool = True,
        progress: Callable[[str], None] = lambda line: None,
    ) -> None:
        self.library = Library.locate(Path(library) if library else None)
        self._device = device
        self._model: Model | None = None
        self._dialect: Dialect = JSON
        self._context = ""
        if adapted:
            from skillkit_runtime.learning.adaptation.frozen import Adapted

            frozen = Adapted.load(Path(adapted))
            self._context, (self._model, self._dialect) = frozen.guidance, frozen.speaker.at(api_base).load()
        elif model:
            self._model, self._dialect = load_speaker(model, api_base, vision, dialect)
        self._person, self._limits, self._progress = person or Nobody(), limits or Limits(), progress
        self._starters, self._open = starters, ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()
        vars(self).pop("connection", None)

    @cached_property
    def connection(self) -> Connection:
        return self._open.enter_context(
            open_device(self._device, attended=not isinstance(self._person, Nobody))
        )

    def setup(self, *, yes: bool = False) -> Setup:
        return Setup(
            self.connection.device,
            self.library,
            self._model,
            self._person,
            self._limits,
            yes=yes,
            throwaway=self.connection.throwaway,
            starters=self._starters,
            gate=self._gate,
            progress=self._progress,
            briefing=briefing_for(self.library, self._model, self._dialect, context=self._context),
        )

    def _gate(self, before: Skill, after: Skill) -> str:
        from skillkit_runtime.worlds.rebuilt.gate import Gate  # Few runs edit a skill, so few need it.

        return Gate(self.library, self._progress, self.connection.device.name)(before, after)

    def run(
        self,
        instruction: str,
        args: Values | None = None,
        *,
        yes: bool = False,
        report: Callable[[Result], object] = lambda result: None,
    ) -> Result:
        """Do the task. `yes` allows its irreversible actions. Wrong input or set-up raises UsageError.

        What the run did stays blocked in the journal until `report` has taken the result."""
        result = run_task(self.setup(yes=yes), instruction, args)
        result.changes = self.connection.changes()
        report(result)
        if trouble := result.acknowledge():
            self._progress(trouble)
        return result

    def plan(self, instruction: str, args: Values | None = None) -> Plan:
        """What `run` would start with. It reads the device's list of apps, and does nothing on it."""
        check_task(instruction, args or {}, self._person)
        chooser = Chooser(self.setup(), instruction, args or {})
        choice = choose(chooser, self._model, self._person)
        return Plan(skill=choice.skill.id, args=choice.values, steps=in_words(choice.skill))
