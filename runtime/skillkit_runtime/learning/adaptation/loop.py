"""CoAdapt-GUI's loop: matched rollouts rate the contexts, suggest a new one, and update the adapter."""

import math
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from random import Random
from statistics import fmean
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from skillkit.errors import SkillkitError, UsageError
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.devices.base import Environment
from skillkit_runtime.learning.adaptation.curriculum import Exercise, Tried, guided_batch, static_batch
from skillkit_runtime.learning.adaptation.frozen import Adapted, is_adapted, seal
from skillkit_runtime.learning.adaptation.ground import Ground
from skillkit_runtime.learning.adaptation.state import Round, Settings, State
from skillkit_runtime.learning.evaluation import known_tasks, open_suite
from skillkit_runtime.learning.held_out import instance_name
from skillkit_runtime.learning.rollouts import Arm, Job, Rollout, Speaker
from skillkit_runtime.learning.workers import Workers
from skillkit_runtime.learning.workflows.entries import in_words
from skillkit_runtime.learning.workflows.population import Variant
from skillkit_runtime.learning.workflows.reflector import propose
from skillkit_runtime.models.adapters import CHECKPOINTS, LOCAL
from skillkit_runtime.models.base import Model, Usage
from skillkit_runtime.traces.store import load_trace

if TYPE_CHECKING:
    from skillkit_runtime.learning.adaptation.policy import Policy

_SCREENING_ROLLOUTS = 3


@dataclass(frozen=True)
class Allowance:
    rounds: int = 20
    rollouts: float = math.inf
    seconds: float = math.inf
    cost: float = math.inf


class _Spent(Exception):
    """The allowance does not cover the next rollouts."""


def adapt(
    settings: Settings,
    out: Path,
    allowance: Allowance,
    *,
    workers: int = 1,
    ray: str | None = None,
    progress: Callable[[str], None] = lambda line: None,
    open_environment: Callable[[], Environment] | None = None,
) -> State:
    """Practises until the allowance is used, and freezes the result in `out`. Called again, it resumes."""
    if settings.policy and not settings.model.name.startswith(LOCAL):
        raise UsageError(f"Only a {LOCAL} model's weights can be adapted. Leave out --policy.")
    opening: Any = partial(Ground, open_environment or partial(open_suite, settings.suite), settings.held_out)
    with closing(opening()) as ground:
        if settings.guided and not ground.is_world:
            raise UsageError(
                "Guided tasks are composed from a world's index. Give world:DIR, or leave out --guided."
            )
        ground.check_held_out()
        if not (tasks := known_tasks(ground, settings.tasks)):
            raise UsageError("There is no task left to practise.")
        state = State.open(out, settings)
        if is_adapted(out):
            seal(out)
            if allowance.rounds > state.planned:
                raise UsageError(
                    f"{out} was frozen after {len(state.rounds)} rounds, and cannot change. Choose another folder."
                )
            progress(f"{out} is frozen already, so nothing more is practised.")
            return state
        state.planned = allowance.rounds
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with FileLock(out / ".lock", blocking=False), Workers(opening, workers, ray) as pool:
                state.save(out)
                _Practice(state, out.resolve(), ground, tasks, pool, allowance, progress).run()
        except Timeout as error:
            raise UsageError(f"Another adaptation is at work in {out}.") from error
    return state


@dataclass
class _Practice:
    state: State
    out: Path
    ground: Ground
    tasks: Sequence[str]
    workers: Workers
    allowance: Allowance
    progress: Callable[[str], None]

    def run(self) -> None:
        state, self._since = self.state, time.monotonic()
        try:
            while len(state.rounds) < self.allowance.rounds:
                self._round(len(state.rounds))
        except _Spent:
            self.progress("The budget is used up.")
        state.save(self.out)
        if not state.rounds:
            raise UsageError(
                "The budget allows no round, so nothing is frozen. Raise it, and run this again."
            )
        context = state.population.best().entries
        Adapted.freeze(self.out, state.settings.model, context, self._practised, self._checkpoint)

    def _round(self, number: int) -> None:
        state, settings = self.state, self.state.settings
        rng = Random(f"{settings.seed} {number}")  # So that a resumed run draws what this one would have.
        exercise = self._exercise(number, rng)
        variants = state.population.sample(rng, settings.variants)
        groups = self._rollouts(exercise, variants, settings.group)
        tried = {key: _tried(exercise, rollouts) for key, rollouts in groups.items()}
        state.tried += tried.values()
        done = Round(groups=tried, rollouts=state.rollouts)
        state.population.rate({key: fmean(one.rewards) for key, one in tried.items() if one.rewards})
        # A child of the last round could never be rated, and so never be chosen.
        if settings.reflector and number + 1 < self.allowance.rounds:
            done.reflection = self._reflect(number, exercise, state.population.parent(variants), groups)
        before = self._checkpoint
        if settings.policy:
            done.loss = self._update(groups)
        state.rounds.append(done)
        state.seconds, self._since = self._seconds, time.monotonic()
        state.save(self.out)
        if before and before != self._checkpoint:
            shutil.rmtree(before)
        self.progress(
            f"Round {number + 1} of {self.allowance.rounds}, {exercise.task}: {sum(done.rewards):g} of "
            f"{len(done.rewards)} succeeded, {len(state.population.variants)} variants, {state.updates} updates"
        )

    def _exercise(self, number: int, rng: Random) -> Exercise:
        state = self.state

        def screen(exercise: Exercise) -> list[float]:
            [rollouts] = self._rollouts(exercise, [state.population.best()], _SCREENING_ROLLOUTS).values()
            state.tried.append(_tried(exercise, rollouts))
            return state.tried[-1].rewards

        if number == sum(map(len, state.batches)):
            guided = state.settings.guided and guided_batch(
                self.tasks, state.tried, self.ground.solvable, screen, rng
            )
            state.batches.append(guided or static_batch(self.tasks, rng))
        return [exercise for batch in state.batches for exercise in batch][number]

    def _rollouts(
        self, exercise: Exercise, variants: Sequence[Variant], each: int
    ) -> dict[int, list[Rollout]]:
        """The same task and reset for every variant. Those in which the environment failed are left out."""
        state, allowed = self.state, self.allowance
        if (
            state.rollouts + len(variants) * each > allowed.rollouts
            or self._seconds >= allowed.seconds
            or state.priced >= allowed.cost
        ):
            raise _Spent
        limits = Limits(attempts=1, steps=state.settings.steps)
        jobs = [
            Job(
                arm=Arm(model=self._speaker, limits=limits, guidance=in_words(variant.entries)),
                task=exercise.task,
                seed=exercise.seed,
                traces=self.out / "traces",
                draw=state.rollouts + draw,
            )
            for variant in variants
            for draw in range(each)
        ]
        rollouts = self.workers.in_order(jobs)
        if all(rollout.outcome.fault for rollout in rollouts):
            raise SkillkitError(
                f"No rollout could be run: {rollouts[0].outcome.reason} Run it again to resume."
            )
        state.rollouts += len(rollouts)
        for outcome in (rollout.outcome for rollout in rollouts):
            state.spend(Usage(calls=outcome.model_calls, input_tokens=outcome.tokens, cost=outcome.cost))
        return {
            variant.id: [one for one in rollouts[place * each : (place + 1) * each] if not one.outcome.fault]
            for place, variant in enumerate(variants)
        }

    def _reflect(
        self, number: int, exercise: Exercise, parent: Variant, groups: dict[int, list[Rollout]]
    ) -> str:
        outcomes = [rollout.outcome for rollouts in groups.values() for rollout in rollouts]
        evidence = [(load_trace(outcome.trace), float(outcome.succeeded)) for outcome in outcomes]
        proposal = propose(self._reflector, parent.entries, evidence, self.state.settings.retries)
        self.state.spend(proposal.usage)
        if proposal.entries is not None:
            self.state.population.admit(parent, proposal.entries, number + 1, exercise.task)
        return proposal.reason

    def _update(self, groups: dict[int, list[Rollout]]) -> float | None:
        from skillkit_runtime.learning.adaptation.policy import Trajectory

        policy = self._policy
        policy.buffer += [
            Trajectory(variant, float(rollout.outcome.succeeded), rollout.decisions)
            for variant, rollouts in groups.items()
            for rollout in rollouts
        ]
        if (loss := policy.update()) is not None:
            self.state.updates += 1
            assert self._checkpoint
            policy.card.instances = sorted({*policy.card.instances, *self._practised})
            policy.save(self._checkpoint)
        return loss

    @cached_property
    def _policy(self) -> "Policy":
        from skillkit_runtime.learning.adaptation.policy import Policy

        policy = Policy(self.state.settings.model.name, self.state.settings.rate)
        if self._checkpoint:
            policy.resume(self._checkpoint)
        return policy

    @cached_property
    def _reflector(self) -> Model:
        assert self.state.settings.reflector
        return self.state.settings.reflector.load()[0]

    @property
    def _checkpoint(self) -> Path | None:
        return self.out / CHECKPOINTS / str(self.state.updates) if self.state.updates else None

    @property
    def _speaker(self) -> Speaker:
        model = self.state.settings.model
        return model.renamed(f"{LOCAL}{self._checkpoint}") if self._checkpoint else model

    @property
    def _practised(self) -> set[str]:
        return {instance_name(tried.exercise.task, tried.exercise.seed) for tried in self.state.tried}

    @property
    def _seconds(self) -> float:
        return self.state.seconds + time.monotonic() - self._since


def _tried(exercise: Exercise, rollouts: Sequence[Rollout]) -> Tried:
    return Tried(exercise=exercise, rewards=[float(rollout.outcome.succeeded) for rollout in rollouts])
