"""Tasks across two worlds: read a value in A, use it in B, and come back to A."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from random import Random

from skillkit.ui.ownership import plain
from skillkit.ui.traits import id_words
from skillkit_runtime.worlds.rebuilt.effects import Unsupported
from skillkit_runtime.worlds.rebuilt.model import AppModel, Workflow, joined
from skillkit_runtime.worlds.rebuilt.tasks import TaskIndex, WorldTask
from skillkit_runtime.worlds.rebuilt.world import World

_TRIES = 40
_TYPES = {"address": r"\S+@\S+", "number": r"[\d\s()+.,$€£-]+", "text": r".*"}


def _type_of(value: object) -> str:
    return next(name for name, pattern in _TYPES.items() if re.fullmatch(pattern, str(value), re.DOTALL))


def _revealed(model: AppModel, workflow: Workflow) -> Iterator[tuple[str, str]]:
    """The values that a workflow ends with in sight and that its instruction does not hold, each with a name."""
    end = model.layout(workflow.launch.views[-1]).screen
    if workflow.answer:
        if any(workflow.answer in text for text in end.texts):
            yield workflow.answer, "that answer"
        return
    earlier = {text for move in workflow.moves for text in model.layout(move.view).screen.texts}
    for element in end.elements:
        text, single = element.text, sum(other.id == element.id for other in end.elements) == 1
        if text and single and text not in earlier and text not in workflow.instruction and not plain(text):
            yield (
                text,
                f"the {' '.join(sorted(id_words(element.id), key=element.id.lower().find))} shown there",
            )


def handoff(first: AppModel, second: AppModel, seed: int) -> tuple[World, WorldTask]:
    """A world with the apps of both, at the start of a task whose instruction withholds the value."""
    world, rng = World(joined([first, second])), Random(seed)
    index = world.index
    sources = [(w, value, words) for w in first.workflows for value, words in _revealed(first, w)]
    uses = [(w, n, a) for w in second.workflows for n, a in index.arguments(w).items() if a.kind == "typed"]
    pairs = [(s, u) for s, u in product(sources, uses) if _type_of(s[1]) == _type_of(u[2].value)]
    endings = [workflow for workflow in first.workflows if not workflow.answer]
    plans = list(product(pairs, endings))
    rng.shuffle(plans)
    for ((source, value, words), (use, name, _)), ending in islice(plans, _TRIES):
        if ending is not source and value in _told(index, use, name, value):
            try:
                task = index.compose([(source, {}), (use, {name: value}), (ending, {})])
            except Unsupported:
                continue
            task = replace(task, instruction=task.instruction.replace(value, words))
            world.begin(task)
            return world, task
    raise Unsupported(
        "These worlds support no task that takes a value from the first to the second and returns."
    )


def _told(index: TaskIndex, use: Workflow, name: str, value: str) -> str:
    """The second part's instruction with the value in it, or nothing if it cannot take the value."""
    try:
        return index.bind(use, {name: value}).instruction
    except Unsupported:
        return ""
