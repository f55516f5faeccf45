"""The gate against seeded edits of the demo phone's skills, each taught from three scripted demonstrations.

The demo phone itself says which edits are harmful: they are replayed on it first. Every edit also loses the
flow's checks and any argument that it no longer uses, so only its effect in the world can give it away.

Usage: python -m benchmarks.world_gate [HARMFUL_EDITS]
"""

import os
import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import chain, islice, zip_longest
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.starter_skills import DEMONSTRATIONS, NAMES, taught
from skillkit import Locator, slots
from skillkit.errors import SkillkitError
from skillkit.skill.flow import FlowStep, flattened, problems, slots_used
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.worlds.demo.phone import DemoPhone, Drift
from skillkit_runtime.worlds.rebuilt.gate import Gate
from skillkit_runtime.worlds.rebuilt.trials import Alone, unrecorded
from tests.scripted import Repairer


def on_phone(skill, task, seed):
    """Whether the flow does the task on the demo phone, and the steps that it took."""
    phone = DemoPhone()
    replay = unrecorded(phone, skill, skill.flow, phone.reset(task, seed))
    try:
        replay.run(Alone())
    except SkillkitError:
        return False, []
    return phone.judge(replay.answer).succeeded, replay.driver.episode.steps


def edited(skill, steps, locators=None):
    known = skill.locators.model_copy(update={"locators": skill.locators.locators | (locators or {})})
    flow = skill.flow.model_copy(
        update={"steps": [s.model_copy(update={"checks": []}) for s in steps], "checks": []}
    )
    used = {name for step in flattened(flow.steps) for name in slots_used(step, known)}
    properties = {name: schema for name, schema in skill.metadata.properties.items() if name in used}
    arguments = {"type": "object", "properties": properties, "required": list(properties)}
    return skill.with_flow(flow, known).with_metadata(arguments=arguments, phrasings=[])


def changed(skill, number, locators=None, **update):
    steps = list(skill.flow.steps)
    steps[number] = steps[number].model_copy(update=update)
    return edited(skill, steps, locators)


def dropped_step(skill, task, rng):
    steps = list(skill.flow.steps)
    del steps[rng.randrange(1, len(steps))]
    return edited(skill, steps)


def swapped_arguments(skill, task, rng):
    """Two steps exchange their values, or two arguments their places."""
    steps = list(skill.flow.steps)
    typing = [n for n, step in enumerate(steps) if step.do == "type"]
    if len(typing) > 1:
        one, other = rng.sample(typing, 2)
        values = steps[one].value, steps[other].value
        steps[other], steps[one] = (
            steps[n].model_copy(update={"value": v}) for n, v in zip((other, one), values, strict=True)
        )
        return edited(skill, steps)
    if len(skill.metadata.properties) < 2:
        return None
    one, other = (f"{{{name}}}" for name in rng.sample(list(skill.metadata.properties), 2))
    files = {
        n: t.replace(one, "\0").replace(other, one).replace("\0", other)
        for n, t in skill.files.items()
        if n.endswith(".yaml")
    }
    swapped = skill.with_files(files)
    return edited(swapped, swapped.flow.steps)


def wrong_target(skill, task, rng):
    """A step is aimed at any other control of its kind that the screen shows at that moment."""
    taken = {step.note: step for step in on_phone(skill, task, 0)[1] if step.action.type in ("tap", "type")}
    numbers = [n for n, step in enumerate(skill.flow.steps) if str(step) in taken and step.do != "set"]
    if not numbers:
        return None
    step = taken[str(skill.flow.steps[number := rng.choice(numbers)])]
    screen, is_field = step.screen, step.target.role == "field"
    others = [
        e for e in screen.numbered if e.tappable and e is not step.target and (e.role == "field") == is_field
    ]
    return others and changed(
        skill, number, {"wrong": [Locator.learn(screen, rng.choice(others))]}, target="wrong"
    )


def frozen_value(skill, task, rng):
    """One argument stays at the value that it had in one of the earlier cases."""
    values = DemoPhone().reset(task, rng.randrange(DEMONSTRATIONS)).values
    names = [name for name in skill.metadata.properties if isinstance(values[name], str) and name != "file"]
    if not names:
        return None
    name = rng.choice(names)

    def frozen(text):
        return text and text.replace(f"{{{name}}}", slots.escape(values[name]))

    locators = {
        key: [one.model_copy(update={"label": frozen(one.label), "near": frozen(one.near)}) for one in known]
        for key, known in skill.locators.locators.items()
    }
    steps = [
        s.model_copy(update={"value": frozen(s.value), "path": frozen(s.path)}) for s in skill.flow.steps
    ]
    return edited(skill, steps, locators)


def harmless(skill):
    steps = list(skill.flow.steps)
    aimed = [n for n, step in enumerate(steps) if step.target and step.do != "launch"]
    yield "checks removed", edited(skill, steps)
    extra = FlowStep(do="tap", target="later", optional=True, irreversible=False)
    yield (
        "optional step added",
        edited(skill, [steps[0], extra, *steps[1:]], {"later": [Locator(label="Not now")]}),
    )
    for number in aimed[-1:]:
        known = skill.locators.locators[steps[number].target]
        yield "locator renamed", changed(skill, number, {"renamed": known}, target="renamed")
        yield (
            "alternative added",
            edited(skill, steps, {steps[number].target: [*known, Locator(id="new_look")]}),
        )
    for number in (n for n in aimed[:-1] if steps[n].do == steps[n + 1].do == "type"):
        yield (
            "fields in another order",
            edited(skill, [*steps[:number], steps[number + 1], steps[number], *steps[number + 2 :]]),
        )


def repairs(library, task):
    """What the scripted repairer makes of a skill after the app's controls were moved and renamed."""
    found = []
    phone = DemoPhone(Drift(1, moved=True, renamed=True))
    setup = Setup(
        phone,
        library,
        Repairer(),
        yes=True,
        throwaway=True,
        starters=False,
        gate=lambda *edit: found.append(edit) or "Held.",
    )
    run_task(setup, phone.reset(task, 100).instruction)
    return found


def edits_of(kind, skills):
    """Distinct edits of one kind that fail on the demo phone, until no more turn up."""
    rng, seen = Random(0), set()
    for _ in range(1000):
        task, skill = rng.choice(skills)
        after = kind(skill, task, rng)
        if after and repr(after) not in seen:
            seen.add(repr(after))
            replays = not problems(after.flow, after.locators, list(after.metadata.properties))
            if replays and not all(on_phone(after, task, seed)[0] for seed in range(DEMONSTRATIONS)):
                yield kind.__name__.replace("_", " "), skill, after


def harmful(skills, count):
    kinds = [edits_of(kind, skills) for kind in (dropped_step, swapped_arguments, wrong_target, frozen_value)]
    return islice(filter(None, chain.from_iterable(zip_longest(*kinds))), count)


def main(count):
    library = taught(Path(os.environ["SKILLKIT_HOME"]) / "library")
    skills = [(task, library.get(NAMES.get(task, task))) for task in DemoPhone().tasks()]
    skills = [(task, s) for task, s in skills if all(step.do != "model" for step in flattened(s.flow.steps))]
    gate, rows, seconds = Gate(library), defaultdict(Counter), []

    def judge(kind, before, after, expected):
        start = time.perf_counter()
        trials = gate.trials(before, after)
        seconds.append(time.perf_counter() - start)
        results = {trial.result for trial in trials}
        result = "failed" if "failed" in results else "passed" if results == {"passed"} else "cannot tell"
        rows[kind][result] += 1
        if result != expected:
            print(kind, before.id, result, next((t.reason for t in trials if t.reason), ""), file=sys.stderr)

    for kind, before, after in harmful(skills, count):
        judge(f"Harmful: {kind}", before, after, "failed")
    for task, skill in skills[: max(2, count // 4)]:
        for kind, after in harmless(skill):
            if all(on_phone(after, task, seed)[0] for seed in range(DEMONSTRATIONS)):
                judge(f"Harmless: {kind}", skill, after, "passed")
        for before, after in repairs(library, task):
            judge("Harmless: repair after an update (scripted)", before, after, "passed")
    for group in ("Harmful", "Harmless"):
        rows[f"{group}, all"] = sum(
            (tally for name, tally in list(rows.items()) if name.startswith(group)), Counter()
        )
    print("| Edits | Number | Caught | Cannot tell | Passed |\n|---|---|---|---|---|")
    for name, tally in sorted(rows.items()):
        print(
            f"| {name} | {tally.total()} | {tally['failed']} | {tally['cannot tell']} | {tally['passed']} |"
        )
    print(f"\nSeconds a verdict: median {median(seconds):.2f}, most {max(seconds):.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLKIT_HOME"] = scratch
        main(int(sys.argv[1]) if sys.argv[1:] else 100)
