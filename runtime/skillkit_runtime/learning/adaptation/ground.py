"""The only way in which adaptation reaches an environment. Held-out tasks and seeds are not behind it."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from skillkit.errors import UsageError
from skillkit_runtime.devices.base import ActionRefused, Environment, Task
from skillkit_runtime.learning.evaluation import known_tasks
from skillkit_runtime.learning.held_out import FIRST_HELD_OUT_SEED, is_held_out
from skillkit_runtime.worlds.rebuilt.world import World


class Ground:
    """An Environment, of which everything but `tasks` and `reset` is the one that it wraps."""

    def __init__(self, open_environment: Callable[[], Environment], held_out: Collection[str]) -> None:
        self._environment, self._held_out = open_environment(), held_out
        self.is_world = isinstance(self._environment, World)

    def __getattr__(self, name: str) -> Any:
        if name not in vars(Environment).keys() | vars(Environment.__bases__[0]).keys():
            raise AttributeError(name)
        return getattr(self._environment, name)

    def tasks(self) -> Sequence[str]:
        return [task for task in self._environment.tasks() if task not in self._held_out]

    def reset(self, task: str, seed: int) -> Task:
        if seed >= FIRST_HELD_OUT_SEED or is_held_out(task, self._held_out):
            raise UsageError(f"{task} with seed {seed} is held out, and cannot be practised.")
        return self._environment.reset(task, seed)

    def check_held_out(self) -> None:
        """With a slip in its name, a task would be practised after all."""
        known_tasks(self._environment, list(self._held_out))

    def solvable(self, task: str, seed: int) -> bool:
        """Whether the world can set this task, and its own solution passes its checker from a fresh start."""
        world = self._environment
        assert isinstance(world, World)
        try:
            self.reset(task, seed)
            assert world.task
            for action in world.task.solution:
                world.act(action)
        except (UsageError, ActionRefused):
            return False
        return world.judge(world.task.goal.answer).succeeded
