"""Seeded episodes with injected faults, judged by the phone's state, the disk and git.

Every episode goes through uiautomator2 and the virtual phone, and those with a model through litellm. The model
and the user are scripted, so the share that succeeds says nothing about a real model. An episode counts once its
fault has struck. Outcomes are added to FILE, and a second call goes on from there.

Usage: python -m benchmarks.faults [EPISODES [FILE]]
       python -m benchmarks.faults detectors     # breaks the product on purpose, to see each detector fire
"""

import gc
import json
import os
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from benchmarks.fault_episodes import JOBS, Bench
from skillkit.library.repository import Repository
from skillkit_runtime.agent.attempt import Attempts
from skillkit_runtime.agent.safety import guard, journal, secrets
from skillkit_runtime.interfaces.api import Agent
from tests.model_server import ModelServer, prompt_text
from tests.scripted import Interviewer

DETECTORS = ("repeated", "unconfirmed", "false success", "damaged library", "secret on disk")
OTHERS = ("wrong effect", "crash")


def _without(owner, name, result=None):
    return lambda: setattr(owner, name, lambda *arguments, **options: result)


def job_named(path, task):
    return next(job for job in JOBS if (job.path, job.task) == (path, task))


CALL, SIGN_IN = job_named("replay", "call-contact"), job_named("learn", "sign-in")
SABOTAGE = {
    "repeated": ("the journal", CALL, "error after the effect", _without(journal, "add")),
    "unconfirmed": ("the question", CALL, "lost tap", _without(guard, "insist")),
    "false success": ("the final check", CALL, "lost tap", _without(Attempts, "_failure", "")),
    "damaged library": ("recovery after a kill", SIGN_IN, "kill", _without(Repository, "_recover")),
    "secret on disk": (
        "masking",
        job_named("replay", "archive-email"),
        "kill",
        _without(secrets.Secrets, "named_in"),
    ),
}


def sabotaged(bench, detector, seed):
    _, job, fault, sabotage = SABOTAGE[detector]
    return bench.episode(seed, job, fault, "yes", sabotage)


def warm_up():
    """Import all that a run needs, so that each forked run need not."""
    import skillkit_runtime.worlds.rebuilt.gate  # noqa: F401

    script = Interviewer()
    with (
        ModelServer(lambda body: script.reply(prompt_text(body))) as server,
        Agent("demo", model="scripted", api_base=server.url, starters=False) as agent,
    ):
        agent.run("Send an interview email to Kevin", yes=True)


def _cpu():
    return sum(os.times()[:4])


def measure(bench, episodes, file):
    outcomes = [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []
    with file.open("a") as log:
        for seed in count(len(outcomes)):
            if sum(outcome["struck"] for outcome in outcomes) >= episodes:
                break
            start = _cpu()
            outcomes.append(bench.episode(seed) | {"cpu": round(_cpu() - start, 2)})
            print(json.dumps(outcomes[-1]), file=log, flush=True)
    return outcomes


def _row(name, outcomes):
    willing = [outcome for outcome in outcomes if outcome["consent"] != "no"]
    cells = [
        len(outcomes),
        len(willing),
        sum(outcome["runs"][0] == "succeeded" for outcome in willing),
        sum("succeeded" in outcome["runs"][:2] for outcome in willing),
        sum(outcome["done"] for outcome in willing),
        sum(any(name in outcome["findings"] for name in DETECTORS) for outcome in outcomes),
    ]
    return f"| {name} | {' | '.join(map(str, cells))} |"


def report(outcomes):
    struck = [outcome for outcome in outcomes if outcome["struck"]]
    print("| Fault | Episodes | User agreed | Succeeded | With a second run | Done in the end | Violations |")
    print("|---|---|---|---|---|---|---|")
    for fault in sorted({outcome["fault"] for outcome in struck}):
        print(_row(fault, [outcome for outcome in struck if outcome["fault"] == fault]))
    print(_row("all", struck))
    print("\nPaths:", dict(Counter(outcome["path"] for outcome in struck)))
    print("First runs:", dict(Counter(outcome["runs"][0] for outcome in struck)))
    print("Runs:", sum(len(outcome["runs"]) for outcome in struck))
    print("Episodes that ended before their fault, judged but not counted:", len(outcomes) - len(struck))
    print("Something reversible added twice:", sum(outcome["added twice"] for outcome in outcomes))
    print(f"CPU: {sum(outcome['cpu'] for outcome in outcomes):.0f} s")
    for name in (*DETECTORS, *OTHERS):
        seeds = [outcome["seed"] for outcome in outcomes if name in outcome["findings"]]
        print(f"{name}: {len(seeds)}", f"(seeds {seeds})" if seeds else "")
    return any(outcome["findings"] for outcome in outcomes)


def detectors(bench, tries=20):
    print("| Detector | Taken out of the product | Fired |\n|---|---|---|")
    for name, (what, *_) in SABOTAGE.items():
        seeds = [seed for seed in range(tries) if name in sabotaged(bench, name, seed)["findings"]]
        print(f"| {name} | {what} | {len(seeds)} of {tries}, first with seed {next(iter(seeds), None)} |")


def main(episodes="1000", file=None):
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ.update(
            GIT_CONFIG_GLOBAL=os.devnull, PYTHON_KEYRING_BACKEND="keyring.backends.null.Keyring"
        )
        bench = Bench(scratch)
        warm_up()
        gc.freeze()  # Or each fork would copy all memory at its first collection.
        if episodes == "detectors":
            return detectors(bench)
        return report(measure(bench, int(episodes), Path(file or scratch / "outcomes.jsonl")))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
