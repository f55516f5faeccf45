"""Teach MiniWoB++ tasks from at most three scripted demonstrations, then replay 50 unseen seeds with no model.

The teacher shows seed 0, tries the skill on seeds 1 to 29, and shows the first of those that fails, until none
fails or it has shown three. The measured seeds start at 1000. The agent gets only the instruction's words.

Usage: python -m benchmarks.miniwob_replay [--seeds N] [--others | TASK...]
"""

import argparse
import os
import sys
import tempfile
from contextlib import closing

from benchmarks.miniwob_demonstrations import SCRIPTS, demonstrate
from skillkit import Library
from skillkit_runtime.agent.person import Nobody
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.agent.teaching import teach
from skillkit_runtime.devices.browser.miniwob import MiniWoB
from skillkit_runtime.learning.evaluation import Tally, evaluate

NAMED = """login-user login-user-popup enter-password enter-text-dynamic enter-date choose-list click-option
click-checkboxes click-scroll-list email-inbox-forward email-inbox-reply email-inbox-delete social-media
multi-orderings click-collapsible-2 book-flight""".split()  # noqa: SIM905
PRACTICE = range(1, 30)
MOST_DEMONSTRATIONS = 3


def taught(environment, task):
    """The set-up whose library holds the skill, and the number of demonstrations that it took."""
    traces, seed = [], 0
    while seed is not None:
        traces.append(demonstrate(environment, task, seed))
        setup = Setup(environment, Library(tempfile.mkdtemp(dir=os.environ["SKILLKIT_HOME"])))
        teach(setup.library, traces, Nobody(), name=task)
        later = [n for n in PRACTICE if n > seed and len(traces) < MOST_DEMONSTRATIONS]
        seed = next((o.seed for o in evaluate(environment, setup, [task], later) if not o.succeeded), None)
    return setup, len(traces)


def main(tasks, seeds):
    print(
        "| Task | Demonstrations | Succeeded | Wrong submissions | Seconds an episode |\n|---|---|---|---|---|"
    )
    with closing(MiniWoB()) as environment:
        for task in tasks:
            setup, shown = taught(environment, task)
            outcomes = list(evaluate(environment, setup, [task], range(1000, 1000 + seeds)))
            tally = Tally.of(outcomes)
            print(
                f"| {task} | {shown} | {tally.successes}/{seeds} | {tally.wrong} | {tally.seconds / seeds:.2f} |",
                flush=True,
            )
            for outcome in sorted(outcomes, key=lambda o: (not o.wrong, o.succeeded))[
                : 2 if tally.successes < seeds else 0
            ]:
                print(f"  seed {outcome.seed}: {outcome.reason[:200]}", file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("tasks", nargs="*", default=NAMED)
    parser.add_argument("--others", action="store_true")
    parser.add_argument("--seeds", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLKIT_HOME"] = scratch
        main(
            [task for task in SCRIPTS if task not in NAMED] if options.others else options.tasks,
            options.seeds,
        )
