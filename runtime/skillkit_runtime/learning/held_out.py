"""What keeps the tasks that judge an agent apart from those that it learns on."""

from collections.abc import Collection, Iterable

from skillkit.errors import UsageError

FIRST_HELD_OUT_SEED = 1000
"""Practice and collection stay below it, and evaluation begins at it."""


def instance_name(task: str, seed: int | None) -> str:
    return f"{task}@{seed}"


def is_held_out(instance: str, held_out: Collection[str]) -> bool:
    """`held_out` names tasks and instances. A composition holds each of its parts."""
    return instance in held_out or any(part in held_out for part in instance.partition("@")[0].split("+"))


def refuse_overlap(name: str, learned_on: Iterable[str], held_out: Collection[str]) -> None:
    held_out = set(held_out)
    if seen := [instance for instance in learned_on if is_held_out(instance, held_out)]:
        raise UsageError(
            f"{name} has learned on {seen[0]}, so that is not held out. Choose other seeds or tasks."
        )
