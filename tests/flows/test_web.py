"""Flows in a real browser, judged by MiniWoB++. The demonstrations are scripted."""

from contextlib import closing

import pytest

from benchmarks.miniwob_demonstrations import demonstrate
from skillkit_runtime.agent.person import Nobody
from skillkit_runtime.agent.teaching import teach
from skillkit_runtime.devices.browser.miniwob import MiniWoB
from tests.command import skillkit_json

SEEDS = {"login-user": [0], "login-user-popup": [0, 1], "click-option": [0], "book-flight": [0]}


@pytest.fixture
def library(skills):
    with closing(MiniWoB()) as environment:
        for task, seeds in SEEDS.items():
            teach(skills, [demonstrate(environment, task, seed) for seed in seeds], Nobody())
    return skills


def test_one_library_serves_pages_with_the_same_words_and_gives_way_on_a_judgement(library):
    result = skillkit_json(
        "eval", "miniwob", "--tasks", ",".join(SEEDS), "--seeds", 2, "--library", library.root
    )
    successes = {task: tally["successes"] for task, tally in result["tasks"].items()}
    assert successes == {"login-user": 2, "login-user-popup": 2, "click-option": 2, "book-flight": 0}
    assert (result["wrong"], result["model_calls"]) == (0, 0)
