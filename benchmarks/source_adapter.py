"""The source adapter that both learning experiments start from: SmolLM2-135M, trained on other apps only.

Everything it sees is scripted: solutions of the source tasks, the same cut short by a wrong step (so that there are
lessons and facts to read), and random walks. A walk is either spelled out in its instruction or has only a made-up
name, so that the notes are the one way to know it. Labels in walks are swapped for other words, so that the model
learns to read them.

Usage: python -m benchmarks.source_adapter FOLDER
"""

import os
import re
import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks import miniwob_demonstrations
from benchmarks.splits import BACKBONE, SOURCE_APPS, SOURCE_PAGES, SOURCE_TASKS
from skillkit.ui.action import Action
from skillkit_runtime.agent.gestures import gesture
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.devices.browser.miniwob import MiniWoB
from skillkit_runtime.learning.experience.items import Place, extract
from skillkit_runtime.learning.experience.notes import Notes
from skillkit_runtime.learning.experience.records import read_pool
from skillkit_runtime.learning.experience.samples import Sampler
from skillkit_runtime.learning.recipe import Recipe
from skillkit_runtime.models.adapters import CARD
from skillkit_runtime.traces.store import TraceWriter, load_trace
from skillkit_runtime.traces.trace import Episode, Step, Trace
from skillkit_runtime.worlds.demo import solutions
from skillkit_runtime.worlds.demo.phone import DemoPhone

RECIPE = Recipe(epochs=1, rate=1.5e-3, batch=6, dialect="short")
TASK_SEEDS, PAGE_SEEDS, WALKS = 10, 10, 190
LONG_SCREEN = 520  # Characters. Most such samples are left out, as each costs twice the time.
_WORDS = """
apple anchor basket bridge button candle canyon castle circle cloud copper corner desert dinner dragon engine falcon
feather forest garden guitar hammer harvest island jacket jungle kitchen ladder lemon letter marble meadow mirror
monkey needle ocean orange palace pencil pepper picture planet pocket puzzle rabbit river rocket saddle shadow silver
spider summer sunset table thunder ticket tiger tunnel valley violet wagon walnut window winter yellow print export
import select upload sort filter history profile library player record archive details notes review options open
"""
WORDS = _WORDS.split()


def keep(trace, folder, task, apps):
    trace.task, trace.apps = task, list(apps)
    trace.status = "succeeded" if trace.episodes[-1].succeeded else "failed"
    TraceWriter(trace, folder / f"{len(list(folder.glob('*'))):05}").save()


def solved(phone, task, seed):
    trace = solutions.demonstrate(phone, task, phone.reset(task, seed))
    trace.episodes[0].succeeded = phone.judge(trace.episodes[0].answer).succeeded
    return trace


def random_step(phone, screen, rng):
    controls = [
        e
        for e in screen.numbered
        if e.tappable and e.label and e.role in ("field", "button", "view", "image", "text", "switch")
    ]
    labels = [e.label for e in controls]
    controls = [e for e in controls if labels.count(e.label) == 1]
    fields = [e for e in controls if e.role == "field" and not e.entered]
    rows = [e for e in controls if screen.rows.around(e)]
    target = rng.choice(
        rng.choice([group for group in (controls, fields, [e for e in controls if e not in rows]) if group])
    )
    text = rng.choice(
        [
            " ".join(rng.sample(WORDS, 2)).title(),
            f"{rng.choice(WORDS)}{rng.randrange(99)}@{rng.choice(WORDS)}.org",
            f"{rng.randrange(10**6)}-{rng.randrange(999)}",
            " ".join(rng.sample(WORDS, 4)).capitalize() + ".",
        ]
    )
    action = gesture(screen, "type" if target.role == "field" else "tap", target, text)
    return Step(screen=screen, action=action, after=phone.act(action), by="script")


def spoiled(phone, trace, task, seed, rng):
    """The same episode without one of its texts, or up to some step and then a wrong one."""
    right = trace.episodes[0].steps
    typed = [step for step in right if step.action.type == "type"]
    skipped = rng.choice(typed) if typed and seed % 2 else None
    kept = (
        [step for step in right if step is not skipped]
        if skipped
        else right[: rng.randrange(1, max(2, len(right)))]
    )
    phone.reset(task, seed)
    steps = [
        Step(screen=phone.observe(), action=s.action, after=phone.act(s.action), by="script") for s in kept
    ]
    steps += [] if skipped else [random_step(phone, phone.observe(), rng)]
    return trace.model_copy(update={"episodes": [Episode(steps=steps, end=steps[-1].after, succeeded=False)]})


def walk(phone, number, rng):
    phone.reset(SOURCE_TASKS[0], number)
    start, app = phone.observe(), rng.choice(SOURCE_APPS)
    launch = Action(type="launch", app=app)
    steps = [Step(screen=start, action=launch, after=phone.act(launch), by="script")]
    for _ in range(rng.randint(2, 4)):
        with suppress(ActionRefused, IndexError):
            step = random_step(phone, steps[-1].after, rng)
            steps += [] if step.changed_nothing else [step]
    labels = {text for step in steps[1:] for e in step.screen.numbered if e.tappable for text in e.texts[:1]}
    labels = sorted(text for text in labels if re.fullmatch(r"[A-Za-z &]+", text))
    words = rng.sample(WORDS, len(WORDS))
    swaps = {text: words.pop().capitalize() for text in labels if rng.random() < 0.6}
    swaps[app] = words.pop().capitalize()
    steps[0].action = Action(type="launch", app=swaps[app])
    for step in steps:
        step.screen, step.after = (
            s.rewritten(lambda text: swaps.get(text, text)) for s in (step.screen, step.after)
        )
    given = [f'"{step.action.text}"' for step in steps if step.action.text]
    given += [
        s.target.label
        for s in steps[1:]
        if not s.action.text and not re.fullmatch(r"[A-Za-z &]+", s.target.label)
    ]
    if number % 3:
        instruction = f"{words.pop().capitalize()} the {words.pop()} {words.pop()}"
        instruction += f" with {' and '.join(given)}" if given else ""
    else:
        parts = [
            f'enter "{s.action.text}" as the {s.target.label.lower()}'
            if s.action.text
            else f"{rng.choice(['open', 'press', 'choose', 'find'])} {s.target.label}"
            for s in steps[1:]
        ]
        instruction = f"In {swaps[app]}, {', then '.join(parts)}"
    episode = Episode(steps=steps, end=steps[-1].after, succeeded=True)
    return Trace(instruction=instruction, episodes=[episode]), [
        swaps.get(name, name) for name in phone.apps()
    ]


def collect(folder):
    rng, phone = Random(0), DemoPhone()
    for task in SOURCE_TASKS:
        for seed in range(TASK_SEEDS):
            keep(trace := solved(phone, task, seed), folder, task, phone.apps())
            with suppress(ActionRefused, IndexError):
                keep(spoiled(phone, trace, task, seed, rng), folder, task, phone.apps())
    for number in range(WALKS):
        trace, apps = walk(phone, number, rng)
        keep(trace, folder, f"{'named' if number % 3 else 'spelled'}-walk-{number}", apps)
    with closing(MiniWoB()) as pages:
        for task in SOURCE_PAGES:
            for seed in range(PAGE_SEEDS):
                with suppress(LookupError):
                    keep(miniwob_demonstrations.demonstrate(pages, task, seed), folder, task, pages.apps())


def samples_of(folder):
    """Every step of every success, some with the notes of the whole pool, of a part of it, or none."""
    rng, records, sampler = Random(0), read_pool([folder]), Sampler()
    items = extract(records)
    subsets = [("locators", "procedures", "facts", "lessons"), ("procedures", "facts"), ("procedures",)]
    shelves = [Notes([i for i in items if i.component in kinds]) for kinds in subsets]
    for record in (record for record in records if record.succeeded):
        steps = load_trace(record.trace).episodes[0].steps
        noted = record.template.startswith("named") or rng.random() < 0.3
        for position, deed in enumerate(record.deeds):
            easy = deed.words == "done" or (deed.words.startswith("launch") and "walk" in record.template)
            if deed.idle or (easy and rng.random() < 0.5):
                continue
            sample = sampler.step("procedures", Place(record, position))
            now = sample.situation
            if len(now.screen.describe()) > LONG_SCREEN and rng.random() < 0.75:
                continue
            notes = rng.choice(shelves).text(now.instruction, now.screen, steps[:position]) if noted else ""
            yield replace(sample, situation=replace(now, notes=notes))


def source_adapter(folder):
    """Its model name. Each stage is skipped if it is done."""
    folder = Path(folder).resolve()
    pool, adapter = folder / "source-pool", folder / "source"
    if not pool.exists():
        (partial := folder / f"source-pool-{os.getpid()}").mkdir(parents=True)
        collect(partial)
        partial.rename(pool)
    if not (adapter / CARD).exists():
        from skillkit_runtime.learning.training import train

        train(
            f"local:{BACKBONE}", list(samples_of(pool)), adapter, RECIPE, lambda line: print(line, flush=True)
        )
    return f"local:{adapter}"


if __name__ == "__main__":
    os.environ["SKILLKIT_HOME"] = str(Path(sys.argv[1]).resolve() / "home")
    print(source_adapter(sys.argv[1]))
