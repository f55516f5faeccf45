"""Learner-guided tasks: composed for the learner's gaps, screened, and hardened where they are too easy."""

from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean

from pydantic import BaseModel

from skillkit_runtime.devices.base import THEN
from skillkit_runtime.learning.held_out import FIRST_HELD_OUT_SEED

BATCH = 4
CANDIDATES = 3 * BATCH
HARDENINGS = 2
TOO_EASY = 0.8
_RECENT = 16


class Exercise(BaseModel):
    task: str
    seed: int
    hardened: int = 0


class Tried(BaseModel):
    """One group of rollouts, without those in which the environment failed."""

    exercise: Exercise
    rewards: list[float]

    @property
    def gives_signal(self) -> bool:
        return len(set(self.rewards)) > 1


def gaps(operations: Sequence[str], history: Sequence[Tried]) -> dict[str, float]:
    """The learner's recent success on each operation, drawn towards a half where little is known.

    A composition that succeeds speaks for all its parts. One that fails does not say which part was to blame."""
    found = {}
    for operation in operations:
        rewards = [
            reward
            for tried in history
            for reward in tried.rewards
            if tried.exercise.task == operation or (reward and operation in tried.exercise.task.split(THEN))
        ][-_RECENT:]
        found[operation] = (sum(rewards) + 1) / (len(rewards) + 2)
    return found


def static_batch(operations: Sequence[str], rng: Random) -> list[Exercise]:
    """Each operation once, with new values."""
    return [
        Exercise(task=t, seed=rng.randrange(FIRST_HELD_OUT_SEED))
        for t in rng.sample(operations, len(operations))
    ]


def guided_batch(
    operations: Sequence[str],
    history: Sequence[Tried],
    solvable: Callable[[str, int], bool],
    screen: Callable[[Exercise], list[float]],
    rng: Random,
) -> list[Exercise]:
    """`screen` lets the learner try. Tasks that it sometimes solves come first, and too hard ones fill what is left."""
    success = gaps(operations, history)
    weights = [share * (1 - share) ** 2 for share in success.values()]  # Weak, and yet within reach.

    def extended(exercise: Exercise | None) -> Exercise | None:
        for operation in rng.choices(operations, weights, k=8):
            task = f"{exercise.task}{THEN}{operation}" if exercise else operation
            if solvable(task, seed := rng.randrange(FIRST_HELD_OUT_SEED)):
                return Exercise(task=task, seed=seed, hardened=exercise.hardened + 1 if exercise else 0)
        return None

    useful, hard, easy = list[Exercise](), list[Exercise](), list[Exercise]()
    for _ in range(CANDIDATES):
        exercise = extended(None) if len(useful) < BATCH else None
        while exercise and (rewards := screen(exercise)):
            if fmean(rewards) <= TOO_EASY:
                (useful if any(rewards) else hard).append(exercise)
                break
            easy.append(exercise)
            exercise = extended(exercise) if exercise.hardened < HARDENINGS else None
    return [*useful, *hard, *easy][:BATCH]
