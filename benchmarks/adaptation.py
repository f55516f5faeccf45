"""Adaptation with a small real model, on MiniWoB++'s email client, which its source adapter has not seen.

It practises in a world rebuilt from scripted demonstrations. The paper's five arms are judged on held-out instances
in that world, and the base and the adapted ones on the real pages. It resumes if run again.

Usage: python -m benchmarks.adaptation FOLDER [ADAPTATION...]
"""

import os
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.made_up_apps import wider_source_adapter
from benchmarks.miniwob_demonstrations import demonstrate
from benchmarks.splits import JUDGED_SEEDS, REAL_SEEDS, TARGET_PAGE, WORLD_SEEDS
from skillkit import Library
from skillkit.errors import SkillkitError
from skillkit.library.workflows import source_entries
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.devices.browser.miniwob import MiniWoB
from skillkit_runtime.learning.adaptation.frozen import Adapted
from skillkit_runtime.learning.adaptation.loop import Allowance, adapt
from skillkit_runtime.learning.adaptation.state import Settings
from skillkit_runtime.learning.comparison import compare, table
from skillkit_runtime.learning.evaluation import open_suite
from skillkit_runtime.learning.rollouts import Arm, Speaker
from skillkit_runtime.learning.workers import Workers
from skillkit_runtime.learning.workflows.entries import in_words
from skillkit_runtime.learning.workflows.sources import learn
from skillkit_runtime.traces.store import load_trace
from skillkit_runtime.worlds.rebuilt.build import build

REFLECTOR = Speaker(name="local:HuggingFaceTB/SmolLM2-360M-Instruct")
CATEGORY_PAGES = ["social-media", "search-engine"]
STEPS = 5
say = partial(print, flush=True)


def world_of(folder):
    if not folder.exists():
        with closing(MiniWoB()) as pages:
            traces = [demonstrate(pages, TARGET_PAGE, seed) for seed in WORLD_SEEDS]
            for trace, seed in zip(traces, WORLD_SEEDS, strict=True):
                trace.skill = pages.reset(TARGET_PAGE, seed).values["task"]
        build(traces).save(folder)
    return f"world:{folder}"


def source_workflows(folder):
    """Written by the reflector from the source pool's social-media and search traces, if it can."""
    library = Library(folder / "library")
    if not (folder / "synthesised").exists():
        traces = (load_trace(path) for path in sorted((folder.parent / "source-pool").iterdir()))
        chosen = [trace for trace in traces if trace.task in CATEGORY_PAGES]
        try:
            learn(library, REFLECTOR.load()[0], chosen, "web-lists", say)
        except SkillkitError as error:
            say(error)
        (folder / "synthesised").touch()
    return source_entries(library, "web-lists")


def signal(state):
    groups = [group for one in state.rounds for group in one.groups.values()]
    return (
        f"{sum(group.gives_signal for group in groups)} of {len(groups)} groups in {state.rollouts} rollouts"
    )


def main(folder, *names):
    out, model = folder / "adaptation", Speaker(name=wider_source_adapter(folder))
    suite, source = world_of(out / "world"), source_workflows(out)
    base = Arm(model=model, limits=Limits(attempts=1, steps=STEPS))
    settings = partial(Settings, suite=suite, model=model, steps=STEPS)
    joint = settings(reflector=REFLECTOR, policy=True, source=source)
    # The paper's 160 rollouts. Without the context channel a round has one group of four, and not two.
    adaptations = {
        "policy only": (settings(reflector=None, policy=True), Allowance(40, 160)),
        "context only": (settings(reflector=REFLECTOR, policy=False, source=source), Allowance(20, 160)),
        "joint": (joint, Allowance(20, 160)),
        "joint, 60 rounds": (joint, Allowance(60)),
        "guided": (settings(reflector=None, policy=True, guided=True), Allowance(40, 160)),
    }
    arms = {"base": base, "static context": base.model_copy(update={"guidance": in_words(source)})}
    for name in (name for name in adaptations if name in names or not names):
        place, (chosen, allowance) = out / "-".join(name.replace(",", "").split()), adaptations[name]
        state = adapt(chosen, place, allowance, progress=say)
        say(
            f"{name}: {state.updates} updates, {len(state.population.variants)} variants, {state.seconds:.0f} s"
        )
        say(f"{name}: a signal from {signal(state)}")
        arms |= {} if name == "guided" else {name: Adapted.load(place).arm(base)}
    with closing(open_suite(suite)) as world, Workers(partial(open_suite, suite)) as workers:
        instances = [(task, seed) for task in world.tasks() for seed in JUDGED_SEEDS]
        simulated = compare(workers, suite, arms, instances, out, progress=say).arms
    say(f"In the world\n{table(simulated)}")
    arms = {name: arm for name, arm in arms.items() if name in ("base", "joint, 60 rounds")}
    with Workers(MiniWoB) as workers:
        real = compare(
            workers, "miniwob", arms, [(TARGET_PAGE, seed) for seed in REAL_SEEDS], out, progress=say
        ).arms
    say(f"On the real page\n{table(real)}")
    for name in (name for name in real if simulated[name].gain.mean > 0):
        say(f"{name} keeps {real[name].gain.mean / simulated[name].gain.mean:.0%} of its gain.")


if __name__ == "__main__":
    os.environ["SKILLKIT_HOME"] = str(Path(sys.argv[1]).resolve() / "home")
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
