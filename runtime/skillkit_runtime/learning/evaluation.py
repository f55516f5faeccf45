"""Running a library against an environment that can reset and judge."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from skillkit.errors import SkillkitError, UsageError
from skillkit_runtime.agent.attempt import Checker
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.devices.base import THEN, Environment, Verdict


class Outcome(BaseModel):
    task: str
    seed: int
    succeeded: bool
    wrong: bool
    """Some attempt made a wrong submission or had an unwanted side effect."""
    fault: bool
    """The device or the model's server failed, so the episode says nothing about the agent."""
    model_calls: int
    tokens: int
    cost: float | None
    seconds: float
    reason: str
    trace: str


class Tally(BaseModel):
    episodes: int
    successes: int
    wrong: int
    model_calls: int
    tokens: int
    cost: float | None
    seconds: float

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Tally":
        costs = [outcome.cost for outcome in outcomes if outcome.cost is not None]
        return cls(
            episodes=len(outcomes),
            successes=sum(outcome.succeeded for outcome in outcomes),
            wrong=sum(outcome.wrong for outcome in outcomes),
            model_calls=sum(outcome.model_calls for outcome in outcomes),
            tokens=sum(outcome.tokens for outcome in outcomes),
            cost=round(sum(costs), 6) if len(costs) == len(outcomes) else None,
            seconds=round(sum(outcome.seconds for outcome in outcomes), 3),
        )


def open_suite(name: str) -> Environment:
    if name == "demo":
        from skillkit_runtime.worlds.demo.phone import DemoPhone

        return DemoPhone()
    if name == "miniwob":
        from skillkit_runtime.devices.browser.miniwob import MiniWoB

        return MiniWoB()
    if name.startswith("world:"):
        from skillkit_runtime.worlds.rebuilt.world import World

        return World.load(name.removeprefix("world:"))
    raise UsageError(
        f"There is no suite named {name}. There are demo, miniwob and world:DIR. A phone cannot be reset or "
        "judged, so it is never practised on: rebuild its app with `skillkit world build`."
    )


def stamp_of(folders: Iterable[Path]) -> str:
    """Changes when a file in them does."""
    files = sorted(file for folder in folders for file in folder.rglob("*") if file.is_file())
    return repr([(file, file.stat().st_mtime_ns) for file in files])


def suite_stamp(name: str) -> str:
    """A world may be built anew in the same place."""
    from skillkit_runtime.worlds.rebuilt.model import WORLD

    kind, _, folder = name.partition(":")
    files = Path(folder).glob(WORLD) if kind == "world" else ()
    return repr([name, *(file.stat().st_mtime_ns for file in files)])


def episode(environment: Environment, setup: Setup, task: str, seed: int) -> Outcome:
    """The agent gets the instruction and nothing else. Nothing here is real, so nothing is confirmed."""
    verdicts: list[Verdict] = []

    def judge(answer: str | None) -> Verdict:
        verdicts.append(environment.judge(answer))
        return verdicts[-1]

    instruction = environment.reset(task, seed).instruction
    checker = Checker(judge, lambda: environment.reset(task, seed))
    setup = replace(setup, device=environment, yes=True, throwaway=True, task=task, seed=seed)
    result = run_task(setup, instruction, checker=checker)
    if result.status == "stopped" and result.reason.startswith("Interrupted."):
        raise KeyboardInterrupt  # It ends more than this episode, which has not failed.
    succeeded = result.status == "succeeded"
    if not succeeded:
        judge(None)  # A run that gave way may have done harm first.
    return Outcome(
        task=task,
        seed=seed,
        succeeded=succeeded,
        wrong=any(verdict.wrong for verdict in verdicts),
        **result.model_dump(include={"fault", "model_calls", "tokens", "cost", "seconds", "reason", "trace"}),
    )


def _counted_episode(environment: Environment, setup: Setup, task: str, seed: int) -> Outcome:
    """One in which the device or the model's server failed says nothing, and is tried once more."""
    for _ in range(2):
        if not (outcome := episode(environment, setup, task, seed)).fault:
            return outcome
    raise SkillkitError(f"{task} with seed {seed} could not be run: {outcome.reason}")


def known_tasks(environment: Environment, tasks: Sequence[str]) -> list[str]:
    """All of the environment's if none is named. A world also takes several joined by +."""
    if unknown := [part for task in tasks for part in task.split(THEN) if part not in environment.tasks()]:
        raise UsageError(f"There is no task named {unknown[0]}. There are: {', '.join(environment.tasks())}.")
    return list(dict.fromkeys(tasks or environment.tasks()))


def evaluate(
    environment: Environment, setup: Setup, tasks: Sequence[str], seeds: Sequence[int]
) -> Iterator[Outcome]:
    """One episode after the other on the same library, which keeps what each of them teaches it."""
    return (_counted_episode(environment, setup, task, seed) for task in tasks for seed in seeds)
