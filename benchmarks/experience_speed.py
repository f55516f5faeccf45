"""Extraction and both measures as the pool grows, and the look-up of notes among 100,000 items.

The pool is scripted: the demo phone's tasks, a third of them spoiled, and with DATA also real apps' recordings.

Usage: python -m benchmarks.experience_speed [DATA]
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.source_adapter import solved, spoiled
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.learning.experience.items import COMPONENTS, Item, Place, Source
from skillkit_runtime.learning.experience.notes import Notes
from skillkit_runtime.learning.experience.records import read_pool
from skillkit_runtime.learning.experience.wording import signature
from skillkit_runtime.traces.store import TraceWriter, load_trace
from skillkit_runtime.worlds.demo.phone import DemoPhone

SIZES = (625, 2500)
ITEMS = 100_000


def episodes(data):
    """With `data`, every fourth is a real recording."""
    phone, rng = DemoPhone(), Random(0)
    real = cycle([load_trace(path) for path in sorted(data.rglob("recording.json"))] if data else [None])
    for seed, task in zip(count(), cycle(phone.tasks())):
        trace = solved(phone, task, seed)
        with suppress(ActionRefused, IndexError, ValueError):
            trace = spoiled(phone, trace, task, seed, rng) if rng.random() < 1 / 3 else trace
        yield next(real) if data and rng.random() < 1 / 4 else trace.model_copy(update={"task": task})


def command(folder):
    """CPU seconds and peak megabytes of `skillkit experience`."""
    skillkit = Path(sys.executable).with_name("skillkit")
    child = subprocess.Popen([skillkit, "experience", "--traces", folder], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(child.pid, 0)
    assert status == 0
    return used.ru_utime + used.ru_stime, used.ru_maxrss // 1024


def look_up(folder):
    """The worst case: every item is of one app, each in a state of its own that resembles the present one."""
    rng, record = Random(0), next(one for one in read_pool([folder]) if len(one.deeds) > 3)
    trace = load_trace(record.trace)
    screen, items = trace.steps[2].screen, []
    nodes = list(signature(screen))
    for number in range(ITEMS):
        state = frozenset(
            rng.sample(nodes, len(nodes) - rng.randrange(3)) + [rng.randrange(10**5) for _ in range(3)]
        )
        deed = record.deeds[2].model_copy(update={"state": state, "words": f"tap {number}"})
        source = Source(Place(record.model_copy(update={"deeds": [deed]}), 0), "")
        items.append(Item(COMPONENTS[number % 4], screen.package, ("", "a", str(number)), [source]))
    notes, times = Notes(items), []
    for _ in range(101):
        start = time.process_time()
        assert notes.text(trace.instruction, screen, trace.steps[:2])
        times.append(time.process_time() - start)
    print(
        f"Among {ITEMS:,} items: {median(times) * 1000:.1f} ms a step, after {times[0]:.1f} s for the first."
    )


def main(scratch, data=None):
    print("| Episodes | Seconds | Again, cached | Peak MB |\n|---|---|---|---|")
    stream = episodes(data and Path(data) / "recordings")
    for size in SIZES:
        for number, trace in zip(range(size), stream, strict=False):
            trace.status = "succeeded" if trace.episodes[0].succeeded is not False else "failed"
            trace.episodes[0].succeeded = trace.status == "succeeded"
            TraceWriter(trace, scratch / str(size) / str(number)).save()
        (first, memory), (again, _) = command(scratch / str(size)), command(scratch / str(size))
        print(f"| {size:,} | {first:.1f} | {again:.1f} | {memory} |", flush=True)
    look_up(scratch / str(SIZES[0]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SKILLKIT_HOME"] = folder
        main(Path(folder), *sys.argv[1:])
