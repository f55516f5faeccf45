"""Replay under pop-ups, slow loads, moved and renamed controls, through the Android code and the virtual phone.

A scripted repairer stands in for the model while the kinds of drift are met, so that part proves plumbing only.
The measured episodes have no model, use other seeds, and run with the settings that every user has.

Usage: python -m benchmarks.drift [EPISODES]
"""

import os
import sys
import tempfile
from collections import Counter
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.starter_skills import taught
from skillkit.skill.flow import flattened
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.devices.android.adb import Server
from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.worlds.demo.drift import VARIANTS, Drift
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.virtual.phone import VirtualPhone
from tests.scripted import Repairer

MEETINGS = 4 * VARIANTS


def meet(library, task):
    """Episodes with the repairer, in process. Gives the number of commits."""
    phone, commits = DemoPhone(), 0
    for seed in range(MEETINGS):
        phone.drift = Drift(seed, popups=True, moved=True, renamed=True)
        setup = Setup(phone, library, Repairer(), yes=True, throwaway=True, starters=False)
        commits += len(run_task(setup, phone.reset(task, 100 + seed).instruction).commits)
    return commits


def measure(library, task, seed):
    phone = DemoPhone(Drift(seed, popups=True, slow_loads=True, moved=True, renamed=True))
    instruction = phone.reset(task, seed).instruction
    with VirtualPhone(phone) as served, AndroidDevice(served.serial, server=Server(served.port)) as device:
        result = run_task(Setup(device, library, yes=True, throwaway=True, starters=False), instruction)
    verdict = phone.judge(result.answer)
    if not (verdict.succeeded and result.status == "succeeded"):
        print(task, seed, result.status, result.reason, verdict.reason, file=sys.stderr)
    claimed = result.status == "succeeded"
    return Counter(
        episodes=1,
        finished=claimed and verdict.succeeded,
        wrong=verdict.wrong,
        false=claimed and not verdict.succeeded,
    )


def main(episodes):
    library = taught(Path(os.environ["SKILLKIT_HOME"]) / "library")
    names = {task: task.replace("interview-email", "send-interview-email") for task in DemoPhone().tasks()}
    tasks = [
        task
        for task, name in names.items()
        if all(s.do != "model" for s in flattened(library.get(name).flow.steps))
    ]
    commits = sum(meet(library, task) for task in tasks)
    tally = sum(
        (measure(library, *case) for case in islice(zip(cycle(tasks), count(1000)), episodes)), Counter()
    )
    counts = {name: tally[name] for name in ("episodes", "finished", "wrong", "false")}
    print(
        "| Tasks | Repairs committed | Episodes | Finished with no model | Wrong side effects | False successes |"
    )
    print("|---|---|---|---|---|---|")
    print("| {} | {} | {episodes} | {finished} | {wrong} | {false} |".format(len(tasks), commits, **counts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLKIT_HOME"] = scratch
        main(int(sys.argv[1]) if sys.argv[1:] else 200)
