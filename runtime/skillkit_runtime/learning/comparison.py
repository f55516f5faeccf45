"""Arms on the same seeded instances: a record that survives a kill, and paired bootstrap intervals."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from skillkit.digest import digest
from skillkit.errors import SkillkitError
from skillkit.library.layout import skill_folders
from skillkit.library.library import Library
from skillkit.storage import write_private
from skillkit_runtime.learning.evaluation import Outcome, Tally, stamp_of, suite_stamp
from skillkit_runtime.learning.experience.records import pool_folders
from skillkit_runtime.learning.rollouts import Arm, Job
from skillkit_runtime.learning.workers import Workers
from skillkit_runtime.traces.recording import RECORDING
from skillkit_runtime.traces.store import TRACE

RESAMPLES = 10_000
_FAULTS_IN_A_ROW = 3
Instance = tuple[str, int]


class Interval(BaseModel):
    """In percentage points, with 95% bounds."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[int]) -> "Interval":
        """Percentile bootstrap over instances. Values repeat, so their counts are what is resampled."""
        kinds, counts = np.unique(values, return_counts=True)
        means = np.random.default_rng(0).multinomial(len(values), counts / len(values), RESAMPLES) @ kinds
        low, high = np.percentile(means, [2.5, 97.5]) * 100 / len(values)
        return cls(mean=round(100 * sum(values) / len(values), 1), low=round(low, 1), high=round(high, 1))


class Score(Tally):
    success: Interval
    gain: Interval
    """Over the first arm, on the same instances."""


class Comparison(BaseModel):
    format: Literal[1] = 1
    arms: dict[str, Score]
    tiers: dict[str, dict[str, Score]] = {}
    """The same for held-out instances of practised tasks and for held-out tasks, where there are both."""
    outcomes: dict[str, list[Outcome]]


class _Kept(BaseModel):
    format: Literal[1] = 1
    outcome: Outcome


def _stamp(arm: Arm) -> str:
    """Changes when anything does that the arm's results rest on, so that no stale one is resumed."""
    roots = Library(arm.library).roots if arm.library else []
    skills = stamp_of(Path(skill) for root in roots for skill in skill_folders(root).values())
    pool = pool_folders(arm.notes.places) if arm.notes else []
    traces = [file for folder in pool for name in (TRACE, RECORDING) for file in folder.glob(name)]
    changed = [(file, file.stat().st_mtime_ns) for file in sorted(traces)]
    return repr([arm, arm.model and arm.model.stamp, skills, changed])


def _scores(outcomes: Mapping[str, Sequence[Outcome]]) -> dict[str, Score]:
    first = next(iter(outcomes.values()))
    return {
        name: Score(
            **Tally.of(own).model_dump(),
            success=Interval.of([int(outcome.succeeded) for outcome in own]),
            gain=Interval.of([a.succeeded - b.succeeded for a, b in zip(own, first, strict=True)]),
        )
        for name, own in outcomes.items()
    }


def _outcomes(
    workers: Workers,
    suite: str,
    arm: Arm,
    instances: Sequence[Instance],
    out: Path,
    count: Callable[[int], None],
) -> list[Outcome]:
    (out / "episodes").mkdir(mode=0o700, parents=True, exist_ok=True)
    stamp = suite_stamp(suite), _stamp(arm)
    files = [out / "episodes" / f"{digest((stamp, instance), 12)}.json" for instance in instances]
    for _ in ("run", "once more after a fault"):
        left = [number for number, file in enumerate(files) if not file.exists()]
        jobs = [Job(arm=arm, task=instances[n][0], seed=instances[n][1], traces=out / "traces") for n in left]
        fault, in_a_row, done = "", 0, len(files) - len(left)
        for number, rollout in workers.run(jobs):
            if not rollout.outcome.fault:
                write_private(files[left[number]], _Kept(outcome=rollout.outcome).model_dump_json().encode())
                in_a_row, done = 0, done + 1
                count(done)
                continue
            fault, in_a_row = rollout.outcome.reason, in_a_row + 1
            if in_a_row == _FAULTS_IN_A_ROW:
                break
        if in_a_row == _FAULTS_IN_A_ROW:
            break
    if fault:
        raise SkillkitError(
            f"{len(files) - done} episodes could not be run: {fault} Resume with the others, kept in {out}."
        )
    return [_Kept.model_validate_json(file.read_bytes()).outcome for file in files]


def compare(
    workers: Workers,
    suite: str,
    arms: Mapping[str, Arm],
    instances: Sequence[Instance],
    out: Path,
    held_out_tasks: Collection[str] = (),
    progress: Callable[[str], None] = lambda line: None,
) -> Comparison:
    """Episodes that `out` holds already are not run again."""
    outcomes = {}
    for name, arm in arms.items():

        def count(done: int, name: str = name) -> None:
            if done % 10 == 0 or done == len(instances):
                progress(f"{name}: {done} of {len(instances)} episodes")

        outcomes[name] = _outcomes(workers, suite, arm, instances, out, count)
    tiers = {
        tier: {name: [o for o in own if (o.task in held_out_tasks) == held] for name, own in outcomes.items()}
        for tier, held in (("held-out instances", False), ("held-out tasks", True))
    }
    both = all(all(tier.values()) for tier in tiers.values())
    scored = {name: _scores(tier) for name, tier in tiers.items()} if both else {}
    return Comparison(arms=_scores(outcomes), tiers=scored, outcomes=outcomes)


def table(scores: Mapping[str, Score]) -> str:
    """In Markdown."""
    rows = [
        f"| Arm | Succeeded | Gain over {next(iter(scores))}, points (95%) | Wrong | Tokens | Cost | Seconds |",
        "|---|---|---|---|---|---|---|",
    ]
    for number, (name, s) in enumerate(scores.items()):
        gain = f"{s.gain.mean:+.1f} ({s.gain.low:+.1f} to {s.gain.high:+.1f})" if number else ""
        cost = "unknown" if s.cost is None else f"${s.cost:.2f}"
        rows.append(
            f"| {name} | {s.successes}/{s.episodes} ({s.success.mean:.1f}%) | {gain} | {s.wrong} | {s.tokens:,} "
            f"| {cost} | {s.seconds:.0f} |"
        )
    return "\n".join(rows)
