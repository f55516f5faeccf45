"""Small real models through whole runs on the demo phone: what they report, and what the checker finds.

The run has no checker, as on a real phone. The checker is asked afterwards.

Usage: python -m benchmarks.small_models MODEL [TASK...]
"""

import os
import sys
import tempfile

from skillkit import Library
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.models.loading import load_model
from skillkit_runtime.worlds.demo.phone import DemoPhone

TASKS = ("interview-email", "set-brightness", "call-contact", "contact-number")


def main(name, *tasks):
    phone, model = DemoPhone(), load_model(name)
    print(
        "| Task | Reported | Checker | Attempts | Steps | Model calls | Seconds | Reason |\n"
        + "|---" * 8
        + "|"
    )
    for task in tasks or TASKS:
        library = Library(tempfile.mkdtemp(dir=os.environ["SKILLKIT_HOME"]))
        setup = Setup(phone, library, model, yes=True, throwaway=True, starters=False)
        result = run_task(setup, phone.reset(task, 0).instruction)
        verdict = phone.judge(result.answer)
        judged = "done" if verdict.succeeded else "wrong effect" if verdict.wrong else "not done"
        cells = (
            task,
            result.status,
            judged,
            result.attempts,
            result.steps,
            result.model_calls,
            round(result.seconds),
            result.reason[:90],
        )
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLKIT_HOME"] = scratch
        main(*sys.argv[1:])
