"""What keeps the tasks that judge an agent apart from those that it learns on."""

from collections.abc import Callable, Collection, Iterable

from skillkit.errors import UsageError
from skillkit_runtime.devices.base import THEN

FIRST_HELD_OUT_SEED = 1000
"""Practice and collection stay below it, and evaluation begins at it."""
_WORDED = "worded "


def instance_name(task: str, seed: int | None) -> str:
    return f"{task}@{seed}"


def is_held_out(instance: str, held_out: Collection[str]) -> bool:
    """`held_out` names tasks and instances. A composition holds each of its parts."""
    return instance in held_out or any(part in held_out for part in instance.partition("@")[0].split(THEN))


def worded_name(stems: Iterable[str]) -> str:
    """Names a task by the words of its instructions, since a run on a real phone knows no task's name."""
    return _WORDED + " ".join(sorted(stems))


def resembles_held_out(held_out: Collection[str]) -> Callable[[Iterable[str]], bool]:
    """Whether an instruction's stems hold all those of a task that is held out by its words."""
    wordings = [set(name.split()[1:]) for name in held_out if name.startswith(_WORDED)]
    return lambda stems: any(words and words.issubset(stems) for words in wordings)


def refuse_overlap(name: str, learned_on: Iterable[str], held_out: Collection[str]) -> None:
    held_out = set(held_out)
    if seen := [instance for instance in learned_on if is_held_out(instance, held_out)]:
        raise UsageError(
            f"{name} has learned on {seen[0]}, so that is not held out. Choose other seeds or tasks."
        )
