"""A model gathers experience of its own in an environment."""

from collections.abc import Callable, Sequence
from pathlib import Path

from skillkit.digest import digest
from skillkit.errors import SkillkitError
from skillkit.storage import home, write_private
from skillkit_runtime.learning.evaluation import suite_stamp
from skillkit_runtime.learning.held_out import instance_name
from skillkit_runtime.learning.rollouts import Arm, Job
from skillkit_runtime.learning.workers import Workers

DRAWS = 2
"""Episodes of each instance. A lesson needs one that fails and one that succeeds."""
_FINISHED = "finished"


def collect(
    workers: Workers,
    suite: str,
    arm: Arm,
    instances: Sequence[tuple[str, int]],
    progress: Callable[[str], None],
    draws: int = DRAWS,
) -> list[Path]:
    """The traces of sampled episodes. Those of an earlier call are not run again."""
    stamp = suite_stamp(suite), arm, arm.model and arm.model.stamp

    def place(task: str, seed: int, draw: int) -> Path:
        return home("collected") / digest((stamp, instance_name(task, seed), draw))

    jobs = [
        Job(arm=arm, task=task, seed=seed, draw=draw, traces=place(task, seed, draw))
        for task, seed in instances
        for draw in range(draws)
    ]
    left = [job for job in jobs if not (job.traces / _FINISHED).exists()]
    for done, (number, rollout) in enumerate(workers.run(left), len(jobs) - len(left) + 1):
        outcome = rollout.outcome
        if outcome.fault:
            raise SkillkitError(f"{outcome.reason} Run it again to resume.")
        write_private(left[number].traces / _FINISHED, Path(outcome.trace).name.encode())
        progress(
            f"Episode {done} of {len(jobs)}, {outcome.task}: {'succeeded' if outcome.succeeded else 'failed'}"
        )
    return [job.traces / (job.traces / _FINISHED).read_text() for job in jobs]
