"""Running jobs on several devices at once, here or on a Ray cluster. A device serves one job at a time."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from importlib.util import find_spec
from queue import LifoQueue
from typing import Any, Self

from skillkit.errors import SkillkitError, UsageError
from skillkit_runtime.devices.base import Environment
from skillkit_runtime.learning.rollouts import Job, Rollout, Worker

_TRIES = 3


class _OnRay:
    """A Worker in a Ray actor. A job whose actor dies is run again on a new one, from its reset."""

    def __init__(self, open_environment: Callable[[], Environment]) -> None:
        self._open = open_environment
        self._actor: Any = None
        self._busy = self._stopping = False

    def run(self, job: Job) -> Rollout:
        import ray

        for _ in range(_TRIES):
            if self._stopping:
                raise KeyboardInterrupt
            # An actor that asks for no CPU is never left waiting for one. SPREAD uses every machine.
            actors: Any = ray.remote(num_cpus=0, scheduling_strategy="SPREAD")(Worker)
            self._actor = self._actor or actors.remote(self._open)
            try:
                self._busy = True
                rollout: Rollout = ray.get(self._actor.run.remote(job))
            except ray.exceptions.RayActorError:
                self._actor = None
            except ray.exceptions.RayTaskError as error:
                raise error.cause from None
            else:
                return rollout
            finally:
                self._busy = False
        raise SkillkitError(f"{_TRIES} workers in turn were lost while they ran {job.task}, seed {job.seed}.")

    def stop(self) -> None:
        import ray

        self._stopping = True
        if self._busy and (actor := self._actor):
            ray.kill(actor)

    def close(self) -> None:
        import ray

        if self._actor:
            with suppress(ray.exceptions.RayError):
                ray.get(self._actor.close.remote())
            ray.kill(self._actor)


def _join(address: str) -> None:
    if not find_spec("ray"):
        raise UsageError("--ray needs Ray: pip install 'skillkit-gui[ray]'")
    if address == "local":
        raise UsageError("--ray joins a cluster that runs already. On one machine, --workers is enough.")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    try:
        ray.init(address, ignore_reinit_error=True, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise UsageError(f"No Ray cluster answers at {address}: {error}") from error


class Workers:
    def __init__(
        self, open_environment: Callable[[], Environment], count: int = 1, ray: str | None = None
    ) -> None:
        """Each worker opens an environment of its own. `ray` is a cluster's address."""
        if ray:
            _join(ray)
        self._all = [(_OnRay if ray else Worker)(open_environment) for _ in range(count)]
        self._idle = LifoQueue[Worker | _OnRay]()
        for worker in self._all:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.stop()
        self._threads.shutdown()
        with ThreadPoolExecutor(len(self._all)) as closing:
            list(closing.map(lambda worker: worker.close(), self._all))

    def run(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Rollout]]:
        """Each job's place in `jobs` with its rollout, once, as they finish."""
        running = {self._threads.submit(self._run, job): number for number, job in enumerate(jobs)}
        try:
            yield from ((running[done], done.result()) for done in as_completed(running))
        finally:
            for waiting in running:
                waiting.cancel()

    def in_order(self, jobs: Sequence[Job]) -> list[Rollout]:
        finished = dict(self.run(jobs))
        return [finished[number] for number in range(len(jobs))]

    def _run(self, job: Job) -> Rollout:
        worker = self._idle.get()
        try:
            return worker.run(job)
        finally:
            self._idle.put(worker)
