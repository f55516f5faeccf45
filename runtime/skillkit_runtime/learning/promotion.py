"""An adapter becomes the default only by beating the present one on held-out tasks."""

from collections.abc import Callable, Sequence
from pathlib import Path

from skillkit.errors import UsageError
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.learning.comparison import Comparison, Instance, compare
from skillkit_runtime.learning.held_out import instance_name, refuse_overlap
from skillkit_runtime.learning.rollouts import Arm, Pool, Speaker
from skillkit_runtime.learning.workers import Workers
from skillkit_runtime.models.adapters import LOCAL, card_of, locate, set_default


def beats(result: Comparison) -> bool:
    """More successes beyond doubt, and no more wrong actions."""
    current, candidate = result.arms.values()
    return candidate.gain.low > 0 and candidate.wrong <= current.wrong


def promote(
    workers: Workers,
    adapter: str,
    suite: str,
    instances: Sequence[Instance],
    out: Path,
    limits: Limits,
    progress: Callable[[str], None],
) -> Comparison:
    """Both run as they would in use, with notes on what is not in their weights."""
    base, folder = locate(adapter)
    if folder is None:
        raise UsageError(f"{adapter} is not an adapter.")
    held_out = tuple(instance_name(*instance) for instance in instances)
    refuse_overlap(adapter, card_of(folder).instances, held_out)
    arms = {
        name: Arm(model=Speaker(name=f"{LOCAL}{model}"), limits=limits, notes=Pool(left_out=held_out))
        for name, model in (("current", base), ("candidate", folder))
    }
    result = compare(workers, suite, arms, instances, out, progress=progress)
    if beats(result):
        set_default(base, folder)
    return result
