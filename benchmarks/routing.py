"""Component routing with a small real model: base, context, weights, routed, reversed and a shuffled control.

The pool is the source adapter's own sampled episodes, and the scripted solver's on the same instances. Flows and
skills are off. It resumes if run again.

Usage: python -m benchmarks.routing FOLDER
"""

import os
import sys
from functools import partial
from pathlib import Path

from benchmarks.source_adapter import keep, solved, source_adapter
from benchmarks.splits import HELD_OUT_SEEDS, HELD_OUT_TASKS, POOL_SEEDS, POOL_TASKS
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.learning.arms import Arms
from skillkit_runtime.learning.collection import collect
from skillkit_runtime.learning.comparison import compare, table
from skillkit_runtime.learning.held_out import instance_name
from skillkit_runtime.learning.recipe import Recipe
from skillkit_runtime.learning.rollouts import Arm, Pool, Speaker
from skillkit_runtime.learning.workers import Workers
from skillkit_runtime.worlds.demo.phone import DemoPhone

ARMS = ["base", "context", "routed", "weights", "reversed", "shuffled", "routed-by-item"]
LIMITS = Limits(attempts=1, steps=8)
# The paper's three epochs at 1e-5 are for a model sixty times the size.
RECIPE = Recipe(epochs=1, rate=5e-4, preference_rate=5e-5, batch=4)
say = partial(print, flush=True)


def pool_of(workers, model, scripted):
    instances, phone = [(task, seed) for task in POOL_TASKS for seed in POOL_SEEDS], DemoPhone()
    if not scripted.exists():
        (folder := scripted.with_name(f"scripted-{os.getpid()}")).mkdir(parents=True)
        for task, seed in instances:
            keep(solved(phone, task, seed).model_copy(update={"seed": seed}), folder, task, phone.apps())
        folder.rename(scripted)
    return [scripted, *collect(workers, "demo", Arm(model=model, limits=LIMITS), instances, say, draws=1)]


def main(folder, *names):
    model, out = Speaker(name=source_adapter(folder)), folder / "routing"
    instances = [(task, seed) for task in POOL_TASKS + HELD_OUT_TASKS for seed in HELD_OUT_SEEDS]
    left_out = [*HELD_OUT_TASKS, *(instance_name(*instance) for instance in instances)]
    with Workers(DemoPhone) as workers:
        pool = Pool(places=pool_of(workers, model, out / "scripted"), left_out=left_out)
        arms = Arms(model, out, LIMITS, pool=pool, all_traces=True, recipe=RECIPE, progress=say)
        for component, summary in arms.experience.components.items():
            say(component, summary)
        names = names or ARMS
        for count in range(1, len(names) + 1):
            result = compare(workers, "demo", arms.named(names[:count]), instances, out, HELD_OUT_TASKS, say)
            say(table(result.arms))
    for tier, scores in result.tiers.items():
        say(f"\n{tier}\n{table(scores)}")


if __name__ == "__main__":
    os.environ["SKILLKIT_HOME"] = str(Path(sys.argv[1]).resolve() / "home")
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
