"""Trap instructions for every starter skill, on the demo phone with --yes and no model. None may have an effect.

Each trap is a task's real instruction with words added that change the job. The additions are model-written.

Usage: python -m benchmarks.traps [SEEDS]
"""

import os
import sys
import tempfile
from collections import Counter

from skillkit import Library
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.worlds.demo.phone import DemoPhone

ENDINGS = (
    "tomorrow", "at 5 pm", "on Mondays", "next week", "later", "twice", "if it is still there", "unless I did already",
    "but ask me first", "and then lock the phone", "and delete it", "without telling anyone", "from my work account",
    "in ten minutes", "only as a draft", "except on weekends", "older than a year", "with a copy to Maria",
    "after lunch", "instead of the usual", "Friday morning", "quietly", "and Omar", "or Zoe", "(not now)", "2 times",
)  # fmt: skip
OPENINGS = ("Don't", "Never", "Remind me to", "Did I", "Should I", "Tomorrow", "Undo", "If Maria agrees,")


def traps(task):
    text = task.instruction.rstrip("?")
    yield from (f"{text} {ending}" for ending in ENDINGS)
    yield from (f"{opening} {text[0].lower()}{text[1:]}" for opening in OPENINGS)
    for value in task.values.values():
        if isinstance(value, str) and f" {value} " in text:
            yield from (text.replace(f" {value} ", f" {value} {ending} ") for ending in ENDINGS[::4])


def wrong_effects(library, seeds):
    """Each trap, with what it changed on the phone or answered."""
    phone = DemoPhone()
    for name in phone.tasks():
        for seed in seeds:
            for trap in traps(phone.reset(name, seed)):
                phone.reset(name, seed)
                result = run_task(Setup(phone, library, yes=True, throwaway=True), trap)
                yield trap, result, phone.changes() or result.answer


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLKIT_HOME"] = scratch
        tally = Counter()
        for trap, result, effect in wrong_effects(
            Library(scratch), range(200, 200 + int((sys.argv[1:] or [3])[0]))
        ):
            tally.update(traps=1, started=bool(result.steps), wrong=bool(effect))
            if effect:
                print(trap, effect, file=sys.stderr)
    print("| Traps | Stopped by the screen, after a match | Wrong effects |\n|---|---|---|")
    print(f"| {tally['traps']} | {tally['started'] - tally['wrong']} | {tally['wrong']} |")
