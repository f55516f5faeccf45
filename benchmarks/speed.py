"""The 8-action interview email: `skillkit run` beside a stock uiautomator2 script, on the same served phone.

Launch to Send is timed at the phone, from the arrival of the first launch to the effect of Send.

Usage: python -m benchmarks.speed [ROUNDS]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.virtual.phone import Latency, VirtualPhone
from tests.command import SKILLKIT

COMMANDS = {
    "skillkit": [SKILLKIT, "run", "Send an interview email to Kevin", "--yes"],
    "script": [sys.executable, str(Path(__file__).with_name("stock_email.py"))],
}


class Timed(DemoPhone):
    def __init__(self):
        super().__init__()
        self.moments = []

    def act(self, action):
        self.moments.append(time.perf_counter())
        return super().act(action)


def once(command, latency):
    """Launch to Send, and the whole process. None if the email was not sent."""
    demo = Timed()
    with VirtualPhone(demo, latency, serial="benchmark") as phone:
        start = time.perf_counter()
        subprocess.run(
            command,
            env=os.environ | phone.environment,
            capture_output=True,
            stdin=subprocess.DEVNULL,
            check=False,
        )
        whole = time.perf_counter() - start
    right = [email.to for email in demo.state.sent] == [demo.state.candidates["Kevin"]]
    return (demo.moments[-1] - demo.moments[0], whole) if right else None


def floor(latency):
    """Two launches, the transitions after the CV and Compose, six taps, and two dumps in each of 7 gaps."""
    return 2 * latency.launch + 2 * latency.transition + 6 * latency.tap + 2 * 7 * latency.dump


def main(rounds):
    print("| Phone | Client | Sent | Launch to Send | Whole process |\n|---|---|---|---|---|")
    for name, latency in (("instant", Latency()), ("latency profile", Latency.realistic())):
        once(COMMANDS["skillkit"], Latency())  # Fills the disk cache and the index.
        results = {client: [] for client in COMMANDS}
        for _ in range(rounds):
            for client, command in COMMANDS.items():
                results[client].append(once(command, latency))
        for client, times in results.items():
            good = [pair for pair in times if pair]
            medians = [f"{statistics.median(column):.2f} s" for column in zip(*good, strict=True)] or [
                "-",
                "-",
            ]
            print(f"| {name} | {client} | {len(good)}/{rounds} | {' | '.join(medians)} |")
        if floor(latency):
            print(f"| {name} | the floor | | {floor(latency):.2f} s | |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLKIT_HOME"] = scratch
        main(int(sys.argv[1]) if sys.argv[1:] else 7)
