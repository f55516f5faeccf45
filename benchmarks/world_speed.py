"""How fast a world builds and runs, on scripted demonstrations of the demo phone's tasks.

Usage: python -m benchmarks.world_speed [TRACES...]
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import count, islice
from pathlib import Path

from skillkit_runtime.traces.store import TraceWriter
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.demo.solutions import demonstrate
from skillkit_runtime.worlds.rebuilt.world import World
from tests.command import SKILLKIT


def demonstrations(number):
    phone = DemoPhone()
    for task, seed in islice(((task, seed) for seed in count() for task in phone.tasks()), number):
        yield demonstrate(phone, task, phone.reset(task, seed))


def steps_a_second(world):
    """Every episode has values that no other had. Each step returns its screen."""
    tasks = [world.index.sample(name, seed) for seed in range(10) for name in world.tasks()]
    start = time.process_time()
    for task in tasks:
        world.begin(task)
        for action in task.solution:
            world.act(action)
    return sum(len(task.solution) for task in tasks) / (time.process_time() - start)


def main(scratch, sizes):
    traces = []
    for number, trace in enumerate(demonstrations(max(sizes))):
        traces.append(scratch / "sources" / str(number))
        TraceWriter(trace, traces[-1]).save()
    print("| Traces | `world build`, seconds | Workflows reproduced | Steps a second |\n|---|---|---|---|")
    for size in sizes:
        start, out = time.perf_counter(), scratch / f"world-{size}"
        subprocess.run(
            [SKILLKIT, "world", "build", *traces[:size], "--out", out], check=True, stdout=sys.stderr
        )
        seconds, world = time.perf_counter() - start, World.load(out)
        print(
            f"| {size} | {seconds:.1f} | {len(world.model.workflows)} | {steps_a_second(world):,.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SKILLKIT_HOME"] = folder
        main(Path(folder), [int(size) for size in sys.argv[1:]] or [50, 500])
