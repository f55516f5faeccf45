"""A rebuilt app as an Environment."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Self

from skillkit.errors import UsageError
from skillkit_runtime.devices.base import Task, Verdict
from skillkit_runtime.worlds.rebuilt.effects import Unsupported
from skillkit_runtime.worlds.rebuilt.kernel import WORLD_NAME, Kernel
from skillkit_runtime.worlds.rebuilt.model import AppModel
from skillkit_runtime.worlds.rebuilt.tasks import TaskIndex, WorldTask


class World(Kernel):
    task: WorldTask | None = None
    """The episode's task, with its known solution."""

    @classmethod
    def load(cls, folder: Path | str) -> Self:
        return cls(AppModel.load(folder), f"{WORLD_NAME}:{Path(folder).expanduser().resolve()}")

    @cached_property
    def index(self) -> TaskIndex:
        return TaskIndex(self.model)

    def tasks(self) -> Sequence[str]:
        """The operations whose success the world can tell. `reset` also takes several of them, joined by +."""
        return self._checkable

    @cached_property
    def _checkable(self) -> list[str]:
        names = []
        for name, workflows in self.index.operations.items():
            with suppress(Unsupported):
                self.index.bind(workflows[0], {})
                names.append(name)
        return names

    def reset(self, task: str, seed: int) -> Task:
        try:
            return self.begin(self.index.sample(task, seed))
        except Unsupported as refusal:
            raise UsageError(str(refusal)) from refusal

    def begin(self, task: WorldTask) -> Task:
        """Start an episode of a task from the index."""
        self.task = task
        self.start(task.launch, task.renamed)
        return Task(task.instruction, task.values)

    def judge(self, answer: str | None) -> Verdict:
        if self.task is None:
            raise UsageError("The world has no task to judge until it is reset to one.")
        return self.task.goal.judge(self.ledger(), answer)
