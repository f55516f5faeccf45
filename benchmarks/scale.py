"""The same batch on one virtual phone and on sixteen, with the latency profile and a slow scripted model.

Usage: python -m benchmarks.scale [SECONDS_A_REPLY]
"""

import os
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

from skillkit_runtime.devices.android.adb import Server
from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.learning.rollouts import Arm, Job, Pool, Speaker
from skillkit_runtime.learning.workers import Workers
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.virtual.phone import Latency, VirtualPhone
from tests.learning.pools import Follower, saved
from tests.model_server import ModelServer, prompt_text

PHONES = 16


class Rig:
    """The real Android client on a virtual phone, which the demo phone behind it resets and judges."""

    def __init__(self):
        self.demo, self.open = DemoPhone(), ExitStack()
        phone = self.open.enter_context(VirtualPhone(self.demo, Latency.realistic(), serial=uuid4().hex))
        self.device = self.open.enter_context(AndroidDevice(phone.serial, server=Server(phone.port)))
        self.close = self.open.close

    def __getattr__(self, name):
        return getattr(self.demo if name in ("tasks", "reset", "judge") else self.device, name)


def main(scratch, pause=2.0):
    def slowly(body):
        time.sleep(float(pause))
        return Follower().reply(prompt_text(body))

    saved("call-contact", 1)
    with ModelServer(slowly) as server:
        arm = Arm(model=Speaker(name="hosted_vllm/slow", api_base=server.url), notes=Pool())
        jobs = [Job(arm=arm, task="call-contact", seed=seed, traces=scratch) for seed in range(2 * PHONES)]
        arm.model.load()[0].vision  # noqa: B018  Imports litellm, which neither batch should pay for.
        seconds = {}
        for phones in (PHONES, 1):
            start = time.monotonic()
            with Workers(Rig, phones) as workers:
                successes = sum(rollout.outcome.succeeded for rollout in workers.in_order(jobs))
            seconds[phones] = time.monotonic() - start
            print(
                f"{phones} at once: {successes} of {len(jobs)} succeeded in {seconds[phones]:.1f} s",
                flush=True,
            )
    print(f"{seconds[1] / seconds[PHONES]:.1f} times faster")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SKILLKIT_HOME"] = str(Path(folder) / "home")
        main(Path(folder), *sys.argv[1:])
