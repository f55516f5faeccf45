"""Runs the same jobs here and on a Ray cluster on loopback, one of whose workers is killed in mid-episode."""

import json
import os
import signal
import sys
from pathlib import Path

import ray

from skillkit_runtime.learning.arms import Arms
from skillkit_runtime.learning.comparison import compare
from skillkit_runtime.learning.workers import Workers
from skillkit_runtime.worlds.demo.phone import DemoPhone

FOLDER = Path(sys.argv[1])


class Mortal(DemoPhone):
    def judge(self, answer):
        if not (FOLDER / "killed").exists():
            (FOLDER / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().judge(answer)


def outcomes(name, phone, address=None):
    arms = Arms(None, FOLDER / name, starters=True).named(["skills"])
    instances = [
        (task, seed) for task in ("set-alarm", "delete-email", "cart-total") for seed in range(1000, 1003)
    ]
    with Workers(phone, 2, address) as workers:
        result = compare(workers, "demo", arms, instances, FOLDER / name)
    return [outcome.model_dump(exclude={"seconds", "trace"}) for outcome in result.outcomes["skills"]]


cluster = ray.init("local", num_cpus=1, include_dashboard=False, object_store_memory=80_000_000)
address = cluster.address_info["address"]
print(
    json.dumps(
        {"address": address, "local": outcomes("local", DemoPhone), "ray": outcomes("ray", Mortal, address)}
    )
)
