"""A vision-language adapter on real screenshots: does it choose the right element more often in other apps?

Each sample is a screenshot with its screen's text and a scripted request to tap one of its labelled controls. The
adapter is judged in a new process, on apps that it was not trained on. It resumes if run again.

Usage: python -m benchmarks.vision_adapter DATA FOLDER
"""

import os
import subprocess
import sys
from pathlib import Path
from random import Random

from pydantic import BaseModel

from benchmarks.source_adapter import WORDS
from skillkit_runtime.agent.moves import Move
from skillkit_runtime.agent.pictures import picture_for_model
from skillkit_runtime.agent.turns import SHORT, Situation, Turn
from skillkit_runtime.learning.experience.samples import Sample
from skillkit_runtime.learning.recipe import Recipe
from skillkit_runtime.models.adapters import CARD
from skillkit_runtime.models.loading import load_model
from skillkit_runtime.traces.store import load_trace
from tests.screens import button, screen

BACKBONE = "local:HuggingFaceTB/SmolVLM-256M-Instruct"
RECIPE = Recipe(epochs=1, rate=1.5e-3, batch=6, dialect="short")
DRILLS, JUDGED = 1400, 40
LONGEST_SCREEN = 600


def requests(shown, picture=None):
    labels = [element.label for element in shown.numbered]
    if len(shown.describe()) > LONGEST_SCREEN or len(labels) < 4:
        return
    for number, element in enumerate(shown.numbered, 1):
        if element.tappable and element.label and labels.count(element.label) == 1:
            now = Situation(f'Tap "{element.label}"', shown, picture=picture)
            yield (
                (shown.package, element.label, number),
                Sample("locators", now, Turn(note=element.label, actions=[Move(do="tap", on=number)])),
            )


def shuffled(found, count):
    chosen = list(dict(found).values())
    Random(0).shuffle(chosen)
    return chosen[:count]


def samples(data, *, held_out):
    """Every third app is held out."""
    apps, found = sorted(path for path in (data / "recordings/extrep").iterdir() if path.is_dir()), []
    for app in (app for number, app in enumerate(apps) if (number % 3 == 1) == held_out):
        for folder in sorted(path.parent for path in app.glob("*/recording.json")):
            for step in (step for step in load_trace(folder).steps if step.picture):
                picture = picture_for_model((folder / step.picture).read_bytes(), step.screen, frozenset())
                found += requests(step.screen, picture)
    return shuffled(found, JUDGED if held_out else None)


def training_samples(data):
    """A hundred screenshots are too few to learn that a number goes with the label beside it. So most samples are
    quick drills with no picture: the training apps' labels in made-up lists."""
    rng, real = Random(0), samples(data, held_out=False)
    shown = {e.label for sample in real for e in sample.situation.screen.numbered}
    labels = sorted({label for label in shown if 0 < len(label) < 16} | {word.title() for word in WORDS})
    lists = (rng.sample(labels, rng.choice([4, 4, 5, 6, 8, 12, 18])) for _ in range(DRILLS))
    return real + [rng.choice(list(requests(screen(*map(button, one)))))[1] for one in lists]


def judge(data, name):
    """The untrained model is held to the same grammar, and is asked only for the element, which it can answer."""

    class Choice(BaseModel):
        on: int

    model, cases, right, chance = load_model(name), samples(data, held_out=True), 0, 0
    for case in cases:
        numbers, wanted = range(1, len(case.situation.screen.numbered) + 1), case.chosen.actions[0].on
        if name == BACKBONE:
            right += model.ask(case.messages(SHORT, vision=True), Choice, {"on": numbers})[0].on == wanted
        else:
            right += SHORT.ask(model, case.situation).actions[0].on == wanted
        chance += 1 / len(numbers)
    print(
        f"| {'Base' if name == BACKBONE else 'Adapter'} | {right}/{len(cases)} | {chance:.1f} |", flush=True
    )


def main(data, folder):
    os.environ["SKILLKIT_HOME"] = str(folder / "home")
    if not (folder / "vision" / CARD).exists():
        from skillkit_runtime.learning.training import train

        card = train(
            BACKBONE,
            training_samples(data),
            folder / "vision",
            RECIPE,
            lambda line: print(line, flush=True),
        )
        print(card.samples)
    print("| Model | Right element | By chance |\n|---|---|---|", flush=True)
    for name in (BACKBONE, f"local:{folder / 'vision'}"):
        subprocess.run([sys.executable, "-m", "benchmarks.vision_adapter", data, folder, name], check=True)


if __name__ == "__main__":
    data, folder = (Path(path).resolve() for path in sys.argv[1:3])
    judge(data, sys.argv[3]) if sys.argv[3:] else main(data, folder)
