"""Does a pass in a world mean a pass on the real page? Five MiniWoB++ tasks, three scripted demonstrations each.

The world and the flow are both made from those demonstrations. Each case takes the arguments of an unseen seed,
runs in the world, and then on the real page with that seed.

Usage: python -m benchmarks.world_miniwob [SEEDS] [TASK...]
"""

import os
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from benchmarks.miniwob_demonstrations import demonstrate
from skillkit import Library
from skillkit_runtime.agent.person import Nobody
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.agent.teaching import teach
from skillkit_runtime.devices.browser.miniwob import MiniWoB
from skillkit_runtime.learning.evaluation import episode
from skillkit_runtime.worlds.rebuilt.build import build
from skillkit_runtime.worlds.rebuilt.effects import Unsupported
from skillkit_runtime.worlds.rebuilt.suite import as_case
from skillkit_runtime.worlds.rebuilt.trials import try_skill
from skillkit_runtime.worlds.rebuilt.world import World

TASKS = ["login-user", "enter-password", "enter-text-dynamic", "multi-orderings", "email-inbox-forward"]


def in_world(world, library, instruction):
    match = library.index.search(instruction, platform="web").match
    for workflow in world.model.workflows if match else []:
        with suppress(Unsupported):
            task = world.index.bind(as_case(library, workflow, "web"), match.args)
            return try_skill(world, library.get(match.id), task, workflow.id).result
    return "cannot tell"


def measure(pages, task, seeds):
    library = Library(Path(os.environ["SKILLKIT_HOME"]) / task)
    traces = [demonstrate(pages, task, seed) for seed in range(3)]
    teach(library, traces, Nobody(), name=task)
    world, tally = World(build(traces)), Counter()
    for seed in range(1000, 1000 + seeds):
        tally[result := in_world(world, library, pages.reset(task, seed).instruction)] += 1
        if result == "passed":
            tally["real"] += episode(pages, Setup(pages, library), task, seed).succeeded
    return tally


def main(seeds=25, *tasks):
    print(
        "| Task | Fail in the world | Cannot tell | Pass in the world | Also on the real page |\n|---|---|---|---|---|"
    )
    total = Counter()
    with closing(MiniWoB()) as pages:
        for task in (*(tasks or TASKS), "All"):
            tally = total if task == "All" else measure(pages, task, int(seeds))
            print(
                f"| {task} | {tally['failed']} | {tally['cannot tell']} | {tally['passed']} | {tally['real']} |",
                flush=True,
            )
            total = total + tally


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLKIT_HOME"] = scratch
        main(*sys.argv[1:])
