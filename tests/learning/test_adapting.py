"""Scripted and tiny random models: these tests prove the loop, and nothing about ability."""

import json
from itertools import count
from random import Random

import pytest
import torch
from safetensors.torch import load_file

from skillkit.errors import SkillkitError, UsageError
from skillkit_runtime.agent import attempt, executor, turns
from skillkit_runtime.agent.moves import Move
from skillkit_runtime.devices.base import Task, Verdict
from skillkit_runtime.learning.adaptation.curriculum import BATCH, Exercise, Tried, gaps, guided_batch
from skillkit_runtime.learning.adaptation.frozen import Adapted
from skillkit_runtime.learning.adaptation.ground import Ground
from skillkit_runtime.learning.adaptation.loop import Allowance, adapt
from skillkit_runtime.learning.adaptation.state import Settings
from skillkit_runtime.learning.rollouts import Speaker
from skillkit_runtime.models import remote
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.rebuilt.build import build
from tests import screens as s
from tests.command import skillkit, skillkit_json
from tests.model_server import ModelServer, prompt_text
from tests.models import tiny
from tests.scripted import act, number
from tests.worlds import notes

ADVICE = "confirm the removal when asked"


def careless(body):
    """Deletes a note, but confirms only if it has been advised to. As a reflector it gives that advice."""
    prompt = prompt_text(body)
    if not prompt.startswith("You operate"):
        return {"op": "add", "condition": "an entry is to be removed", "steps": ["open the entry", ADVICE]}
    wanted = prompt.partition("Task: Delete the note ")[2].split("\n")[0]
    on = number(prompt, *["Yes"] * (ADVICE in prompt), "Delete", wanted)
    return act({"do": "tap", "on": on} if on and 'tap "Yes"' not in prompt else {"do": "done"})


@pytest.fixture
def world(tmp_path):
    build([notes.adding(), notes.deleting()]).save(tmp_path / "world")
    return f"world:{tmp_path / 'world'}"


def hosted(world, server, **more):
    model = Speaker(name="hosted_vllm/any", api_base=server.url)
    return Settings(
        suite=world, model=model, reflector=model, policy=False, held_out=["add-the-note"], group=2, **more
    )


def test_a_hosted_model_adapts_by_context_alone_and_the_result_is_frozen(world, tmp_path):
    out = tmp_path / "adapted"
    with ModelServer(careless) as server:
        model = "--model", "hosted_vllm/any", "--api-base", server.url
        done = skillkit_json(
            "adapt", world, *model, "--rounds", 3, "--out", out, "--held-out", "add-the-note"
        )
        assert all("Task: Add" not in prompt_text(body) for body in server.requests)
        judged = skillkit_json(
            "eval", world, *model, "--tasks", "delete-the-note", "--arms", f"base,adapted={out}"
        )
    assert [done[key] for key in ("rounds", "rollouts", "variants", "updates", "best")] == [3, 20, 2, 0, 1]
    assert done["curve"] == [0, 0.5, 0.5] and (out / "curve.png").stat().st_size
    assert [arm["successes"] for arm in judged["arms"].values()] == [0, 5]

    practised = Adapted.load(out).practised
    with pytest.raises(UsageError, match="not held out"):
        Adapted.load(out).arm(None, practised[:1])
    manifest = out / "adapted.json"
    assert not manifest.stat().st_mode & 0o222
    manifest.chmod(0o600)
    manifest.write_text(manifest.read_text().replace(ADVICE, "do nothing"))
    with pytest.raises(UsageError, match="changed since it was frozen"):
        Adapted.load(out)


def test_an_outage_costs_no_reward_and_the_budget_holds(world, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "BACKOFF", ())
    calls, down = count(), range(9, 30)
    with ModelServer(lambda body: 500 if next(calls) in down else careless(body)) as server:
        with pytest.raises(SkillkitError, match="did not answer"):
            adapt(hosted(world, server), tmp_path / "out", Allowance(5))
        down = ()
        with pytest.raises(UsageError, match="with another seed"):
            adapt(hosted(world, server, seed=1), tmp_path / "out", Allowance(5))
        state = adapt(hosted(world, server), tmp_path / "out", Allowance(5, rollouts=11))
    assert state.rounds[0].rewards == [0, 0] and state.rollouts == 10
    assert all(sorted(one.rewards) == [0, 0, 1, 1] for one in state.rounds[1:])


def test_held_out_tasks_and_seeds_and_phones_are_out_of_reach(tmp_path):
    ground = Ground(DemoPhone, ["call-contact"])
    assert "call-contact" not in ground.tasks() and ground.reset("add-contact", 999).instruction
    for instance in (("call-contact", 1), ("add-contact+call-contact", 1), ("add-contact", 1000)):
        with pytest.raises(UsageError, match="is held out"):
            ground.reset(*instance)
    refused = skillkit("adapt", "emulator-5554", "--model", "openai/any", "--out", tmp_path / "out")
    assert (
        refused.returncode == 2 and "never practised on" in refused.stderr and not (tmp_path / "out").exists()
    )


class Coin:
    """An environment in which every other episode succeeds."""

    name, platform, patience = "coin", "android", 0

    def __init__(self):
        self.page, self.resets = s.screen(s.button("Save"), s.button("Keep")), 0

    def tasks(self):
        return ["toss"]

    def reset(self, task, seed):
        self.resets += 1
        return Task("Toss")

    def judge(self, answer):
        return Verdict(self.resets % 2 == 0)

    def observe(self):
        return self.page

    def act(self, action):
        return self.page

    def apps(self):
        return {}

    def close(self):
        pass


def test_a_killed_adaptation_resumes_to_the_same_adapter(tmp_path, monkeypatch):
    def one_short_turn(self, brief=""):
        """A random model would fill every field to the brim, and then stop to ask."""
        now = turns.SHORT.messages(turns.Situation("Toss", self._driver.screen), vision=False)
        self._model.ask(
            now, Move, {"do": ["tap"], "on": [1, 2], "text": [], "file": [], "xy": [], "step": []}
        )
        return executor.Claim("done")

    monkeypatch.setattr(attempt.Executor, "pursue", one_short_turn)
    model = Speaker(name=tiny.llama(tmp_path / "model", spread=0.3))
    settings = Settings(suite="coin", model=model, reflector=None, policy=True, rate=0.01)

    def kill(line):
        if line.startswith("Round 2"):
            raise KeyboardInterrupt

    whole = adapt(settings, tmp_path / "whole", Allowance(3), open_environment=Coin)
    with pytest.raises(KeyboardInterrupt):
        adapt(settings, tmp_path / "cut", Allowance(3), open_environment=Coin, progress=kill)
    cut = adapt(settings, tmp_path / "cut", Allowance(3), open_environment=Coin)
    assert (cut.updates, cut.rollouts) == (3, 12) and cut.rounds == whole.rounds
    first, second = (
        load_file(tmp_path / name / "adapter/adapter_model.safetensors") for name in ("whole", "cut")
    )
    torch.testing.assert_close(first, second)
    assert any(weight.any() for key, weight in first.items() if "lora_B" in key)
    assert Adapted.load(tmp_path / "cut").speaker.name == f"local:{tmp_path / 'cut' / 'adapter'}"
    card = json.loads((tmp_path / "cut/adapter/skillkit.json").read_text())
    assert card["instances"] == Adapted.load(tmp_path / "cut").practised


def test_gaps_blame_no_part_of_a_failed_composition():
    history = [
        Tried(exercise=Exercise(task=t, seed=0), rewards=r) for t, r in (("a", [0, 0]), ("a+b", [0, 1]))
    ]
    assert gaps(["a", "b", "c"], history) == {"a": 2 / 5, "b": 2 / 3, "c": 1 / 2}


def test_guided_tasks_are_screened_and_hardened_at_most_twice():
    screened = []

    def batch(operations, rewards, solvable=lambda task, seed: True):
        screened.clear()
        return guided_batch(
            operations, [], solvable, lambda one: screened.append(one.task) or rewards(one), Random(0)
        )

    mixed = batch(
        ["easy", "mixed", "hard"], lambda one: {"easy": [1, 1], "mixed": [0, 1]}.get(one.task, [0, 0])
    )
    assert mixed[0].task == "mixed" and "easy" not in [one.task for one in mixed] and len(mixed) == BATCH
    assert {one.task for one in batch(["a"], lambda one: [1, int(not one.hardened)])} == {"a+a"}
    batch(["a"], lambda one: [1, 1])
    assert set(screened) == {"a", "a+a", "a+a+a"}
    assert batch(["a", "broken"], lambda one: [0, 1], lambda task, seed: task == "a") and set(screened) == {
        "a"
    }
    assert batch(["a"], lambda one: []) == []


def test_guided_practice_in_a_world_counts_its_screening(world, tmp_path):
    with ModelServer(careless) as server:
        settings = hosted(world, server, guided=True).model_copy(update={"reflector": None})
        state = adapt(settings, tmp_path / "out", Allowance(1))
        with pytest.raises(UsageError, match="world's index"):
            adapt(settings.model_copy(update={"suite": "demo"}), tmp_path / "other", Allowance(1))
    assert (
        len(state.batches[0]) == BATCH and state.rollouts == sum(len(one.rewards) for one in state.tried) > 2
    )
