"""Running a library against an environment that can reset and judge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import BaseModel

from skillkit.errors import UsageError
from skillkit_runtime.agent.attempt import Checker
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.devices.base import Environment, Verdict


class Outcome(BaseModel):
    task: str
    seed: int
    succeeded: bool
    wrong: bool
    """Some attempt made a wrong submission or had an unwanted side effect."""
    model_calls: int
    tokens: int
    seconds: float
    reason: str
    trace: str


class Tally(BaseModel):
    episodes: int
    successes: int
    wrong: int
    model_calls: int
    tokens: int
    seconds: float

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Tally":
        return cls(
            episodes=len(outcomes),
            successes=sum(outcome.succeeded for outcome in outcomes),
            wrong=sum(outcome.wrong for outcome in outcomes),
            model_calls=sum(outcome.model_calls for outcome in outcomes),
            tokens=sum(outcome.tokens for outcome in outcomes),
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
    raise UsageError(f"There is no suite named {name}. There are demo, miniwob and world:DIR.")


def episode(environment: Environment, setup: Setup, task: str, seed: int) -> Outcome:
    """The agent gets the instruction and nothing else. Nothing here is real, so nothing is confirmed."""
    verdicts: list[Verdict] = []

    def judge(answer: str | None) -> Verdict:
        verdicts.append(environment.judge(answer))
        return verdicts[-1]

    instruction = environment.reset(task, seed).instruction
    checker = Checker(judge, lambda: environment.reset(task, seed))
    result = run_task(
        replace(setup, device=environment, yes=True, throwaway=True), instruction, checker=checker
    )
    succeeded = result.status == "succeeded"
    if not succeeded:
        judge(None)  # A run that gave way may have done harm first.
    return Outcome(
        task=task,
        seed=seed,
        succeeded=succeeded,
        wrong=any(verdict.wrong for verdict in verdicts),
        **result.model_dump(include={"model_calls", "tokens", "seconds", "reason", "trace"}),
    )


def evaluate(
    environment: Environment, setup: Setup, tasks: Sequence[str], seeds: Sequence[int]
) -> Iterator[Outcome]:
    if unknown := [task for task in tasks if task not in environment.tasks()]:
        raise UsageError(f"There is no task named {unknown[0]}. There are: {', '.join(environment.tasks())}.")
    return (episode(environment, setup, task, seed) for task in tasks for seed in seeds)
