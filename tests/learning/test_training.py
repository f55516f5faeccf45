"""Tiny models with random weights: these tests prove the machinery of training, and nothing about ability."""

import io
import json
from dataclasses import replace
from random import Random

import pytest
import torch
from PIL import Image
from safetensors.torch import load_file

from skillkit.errors import UsageError
from skillkit_runtime.agent.guidance import Briefing
from skillkit_runtime.agent.moves import Move
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.agent.turns import JSON, SHORT, Situation, Turn
from skillkit_runtime.learning import training
from skillkit_runtime.learning.evaluation import episode
from skillkit_runtime.learning.experience.items import extract
from skillkit_runtime.learning.experience.records import read_pool
from skillkit_runtime.learning.experience.samples import Sample, Sampler
from skillkit_runtime.learning.experience.weights import own_records, shuffled, train_items
from skillkit_runtime.learning.recipe import Recipe
from skillkit_runtime.learning.rollouts import BARE, Speaker
from skillkit_runtime.models.adapters import card_of, drop_default, locate, set_default
from skillkit_runtime.models.base import Usage
from skillkit_runtime.models.loading import load_model
from skillkit_runtime.models.network import Network
from skillkit_runtime.models.sampling import Sampling
from tests import screens as s
from tests.command import skillkit, skillkit_json
from tests.learning.pools import saved
from tests.models import tiny

QUICK = Recipe(epochs=2, rate=0.02, preference_rate=0.02, batch=1, dialect="short")
NOW = Situation("Save it", s.screen(s.button("Save"), s.button("Drop")))
SAVE, DROP = (Turn(actions=[Move(do="tap", on=number)]) for number in (1, 2))


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    return tiny.llama(tmp_path_factory.mktemp("model"), spread=0.3)


def likelihoods(name, sample):
    network = Network(*locate(name))
    prompt, found = network.encode(sample.messages(SHORT, vision=network.vision)), []
    for tokens in map(network.reply_tokens, sample.replies):
        logits = network.forward(network.continued(prompt, [tokens[:-1]]), len(tokens)).logits[0]
        found.append(logits.log_softmax(-1)[range(len(tokens)), tokens].sum().item())
    return found


def test_a_samples_prompt_is_the_one_that_the_run_showed(demo, skills):
    saved("add-contact", 1)
    script = Sampler().samples([item for item in extract(read_pool()) if item.component == "procedures"])

    class Reciter:
        name, vision, shown = "scripted", False, []

        def ask(self, messages, reply, choices=None):
            self.shown.append(messages)
            return reply.model_validate_json(script[len(self.shown) - 1].replies[0]), Usage()

    outcome = episode(
        demo, Setup(demo, skills, Reciter(), method=BARE, briefing=Briefing()), "add-contact", 1
    )
    own = extract(read_pool()[-1:])
    samples = Sampler().samples([item for item in own if item.component == "procedures"])
    assert outcome.succeeded and len(samples) == 6
    assert [sample.messages(JSON, vision=False) for sample in samples] == Reciter.shown


def test_a_lesson_prefers_the_right_step_on_one_screen_and_the_control_turns_it_round():
    saved("add-contact", 1), saved("add-contact", 2, without=3)
    [pair] = Sampler().samples([item for item in extract(read_pool()) if item.component == "lessons"])
    numbered = pair.situation.screen.numbered
    assert [numbered[turn.actions[0].on - 1].label for turn in (pair.chosen, pair.rejected)] == [
        "Phone",
        "Save",
    ]
    assert shuffled([pair]) == [replace(pair, chosen=pair.rejected, rejected=pair.chosen)]


def test_supervised_samples_and_then_preferences(backbone, tmp_path):
    plain, pair = Sample("procedures", NOW, SAVE), Sample("lessons", NOW, SAVE, DROP)
    training.train(backbone, [plain] * 3, tmp_path / "first", QUICK)
    card = training.train(f"local:{tmp_path / 'first'}", [pair] * 3, tmp_path / "second", QUICK)
    base, first, second = (
        likelihoods(name, pair) for name in (backbone, f"local:{tmp_path}/first", f"local:{tmp_path}/second")
    )
    assert first[0] > base[0] + 5 and second[0] - second[1] > first[0] - first[1] + 0.1
    assert (card.base, card.parent, card.samples) == (backbone[6:], str(tmp_path / "first"), {"lessons": 3})
    assert {file.name for file in (tmp_path / "second").iterdir()} == {
        "adapter_config.json", "adapter_model.safetensors", "skillkit.json",
    }  # fmt: skip
    assert Speaker(name=f"local:{tmp_path}/second").load()[1] == SHORT


def test_training_resumes_to_the_same_weights(backbone, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_CHECKPOINT_STEPS", 4)
    samples, said = [Sample("procedures", replace(NOW, instruction=str(n)), SAVE) for n in range(6)], []

    def stop(line):
        if "step 10" in line:
            raise KeyboardInterrupt

    training.train(backbone, samples, tmp_path / "whole", QUICK)
    with pytest.raises(KeyboardInterrupt):
        training.train(backbone, samples, tmp_path / "cut", QUICK, stop)
    last = next((tmp_path / "cut").rglob("checkpoint-8"))
    last.with_name("checkpoint-12").mkdir()
    (last.with_name("checkpoint-12") / "trainer_state.json").write_text('{"global_st')  # A kill cut it short.
    training.train(backbone, samples, tmp_path / "cut", QUICK, said.append)
    whole, cut = (load_file(tmp_path / name / "adapter_model.safetensors") for name in ("whole", "cut"))
    assert "step 10 of 12" in said[0]
    torch.testing.assert_close(cut, whole)


def test_qwen3_vl_trains_with_its_vision_tower_frozen(tmp_path):
    name, picture = tiny.qwen3_vl(tmp_path / "model"), io.BytesIO()
    Image.effect_noise((64, 128), 60).convert("RGB").save(picture, "JPEG")
    now = replace(NOW, picture=picture.getvalue())
    pair = Sample("lessons", now, SAVE, DROP)
    training.train(name, [Sample("locators", now, SAVE), pair], tmp_path / "adapter", QUICK)
    weights = load_file(tmp_path / "adapter" / "adapter_model.safetensors")
    assert weights and all(".language_model." in key for key in weights)
    tuned = f"local:{tmp_path / 'adapter'}"
    assert likelihoods(tuned, pair)[0] > likelihoods(name, pair)[0]
    assert likelihoods(tuned, pair) != likelihoods(tuned, replace(pair, situation=NOW))
    model = load_model(tuned)
    model.sampling = Sampling(1.0, Random(0))
    for situation in (now, now, NOW, NOW):
        model.ask(SHORT.messages(situation, vision=True), Move, {"text": ["a"], "file": ["b"]})
    for decision in model.sampling.decisions:
        assert model.decoder.log_probs(decision).tolist() == pytest.approx(decision.log_probs, abs=1e-3)


def test_only_the_models_own_episodes_by_default(backbone, tmp_path):
    saved("call-contact", 1, model="openai/other"), saved("call-contact", 2)
    with pytest.raises(UsageError, match="--collect"):
        own_records(read_pool(), backbone)
    saved("call-contact", 3, model=backbone)
    items = extract(own_records(read_pool(), backbone))
    card = train_items(backbone, items, tmp_path / "mine", QUICK.model_copy(update={"epochs": 0.2}), print)
    assert card == card_of(tmp_path / "mine") and card.instances == ["call-contact@3"]
    assert card.learned == sorted(item.id for item in items) and len(card.traces) == 1
    assert len(own_records(read_pool(), f"local:{tmp_path / 'mine'}")) == 1
    for folder, complaint in (("mine", "holds an adapter already"), (".", "in use for something else")):
        with pytest.raises(UsageError, match=complaint):
            train_items(backbone, items, tmp_path / folder, QUICK, print)

    assert locate(backbone)[1] is None
    set_default(backbone[6:], tmp_path / "mine")
    assert locate(backbone)[1] == tmp_path / "mine"
    drop_default(backbone)
    assert locate(backbone)[1] is None


def test_the_command_collects_trains_and_refuses_to_promote_what_is_no_better(backbone):
    saved("call-contact", 1)
    few = "--tasks", "call-contact", "--seeds", 1, "--max-steps", 1
    options = "--model", backbone, "--route", "weights", "--all-traces", "--epochs", 0.1, "--short"
    trained = skillkit_json("train", "mine", *options, "--collect", "demo", *few)
    assert trained["samples"]["procedures"] == 4
    assert skillkit_json("promote", "mine", "demo", *few, code=1)["promoted"] is False
    assert locate(backbone)[1] is None
    assert "not held out" in skillkit("promote", "mine", "demo", *few, "--first-seed", 1).stderr


def test_export_needs_no_model(tmp_path):
    saved("add-contact", 1), saved("add-contact", 2, without=3)
    assert (
        "Nothing goes to the weights"
        in skillkit("train", "--all-traces", "--export", tmp_path / "s.jsonl").stderr
    )
    done = skillkit_json("train", "--all-traces", "--route", "weights", "--export", tmp_path / "s.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "s.jsonl").read_text().splitlines()]
    assert len(rows) == done["samples"]
    assert {row["component"] for row in rows} == {"locators", "procedures", "facts", "lessons"}
    assert all(("rejected" in row) == (row["component"] == "lessons") for row in rows)
    assert (
        Turn.model_validate_json(rows[0]["completion"][0]["content"])
        and rows[0]["prompt"][0]["role"] == "system"
    )
