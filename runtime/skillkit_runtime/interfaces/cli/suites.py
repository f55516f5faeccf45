"""What the commands share that run episodes in an environment."""

from __future__ import annotations

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from skillkit_runtime.interfaces.cli.options import listed

if TYPE_CHECKING:
    from skillkit_runtime.learning.workers import Workers

Suite = Annotated[str, Argument(help="demo, miniwob or world:DIR.")]
Tasks = Annotated[str, Option(metavar="A,B", help="Default: all.")]
Seeds = Annotated[int, Option(min=1, help="Episodes for each task.")]
FirstSeed = Annotated[int, Option(help="Practice and collection use the seeds below 1000.")]
MaxSteps = Annotated[int, Option(min=1, help="The model's steps in one attempt.")]
WorkerCount = Annotated[int, Option("--workers", min=1, help="Devices that run episodes at once.")]
RayAddress = Annotated[
    str | None, Option("--ray", metavar="ADDRESS", help="Put the workers on this Ray cluster.")
]


def placed(suite: str) -> str:
    """A worker on a cluster has another working folder."""
    kind, _, folder = suite.partition(":")
    return f"world:{Path(folder).expanduser().resolve()}" if kind == "world" and folder else suite


def instances_of(suite: str, tasks: str, seeds: range, more: str = "") -> list[tuple[str, int]]:
    from skillkit_runtime.learning.evaluation import known_tasks, open_suite

    with closing(open_suite(suite)) as environment:
        names = known_tasks(environment, [*known_tasks(environment, listed(tasks)), *listed(more)])
    return [(task, seed) for task in names for seed in seeds]


def held_out_names(suite: str, tasks: list[str]) -> list[str]:
    """Each by its name, and by the words that its instructions share."""
    from skillkit_runtime.learning.evaluation import open_suite
    from skillkit_runtime.learning.experience.records import stems_of
    from skillkit_runtime.learning.held_out import worded_name

    if not tasks:
        return []
    with closing(open_suite(suite)) as environment:
        said = [
            [set(stems_of(environment.reset(task, seed).instruction)) for seed in range(8)] for task in tasks
        ]
    return [*tasks, *(worded_name(set.intersection(*own)) for own in said)]


def workers_for(suite: str, count: int, ray: str | None) -> Workers:
    from skillkit_runtime.learning.evaluation import open_suite
    from skillkit_runtime.learning.workers import Workers

    return Workers(partial(open_suite, placed(suite)), count, ray)


def new_results_folder() -> Path:
    import tempfile
    from datetime import datetime

    from skillkit.storage import home

    return Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y%m%d-%H%M%S}-", dir=home("evals")))
