"""Kills, Ctrl-C, bad input and stale results, in `eval`, `adapt` and `train`. Models are scripted."""

import os
import threading
from itertools import count

import pytest
from typer.testing import CliRunner

from skillkit.errors import SkillkitError, UsageError
from skillkit.storage import home
from skillkit_runtime.agent.dialects.choosing import NATIVE_DIALECTS
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.interfaces.cli import app
from skillkit_runtime.learning import rollouts
from skillkit_runtime.learning.adaptation import frozen
from skillkit_runtime.learning.adaptation.frozen import Adapted
from skillkit_runtime.learning.adaptation.loop import Allowance, adapt
from skillkit_runtime.learning.adaptation.state import Settings, State
from skillkit_runtime.learning.arms import Arms
from skillkit_runtime.learning.comparison import compare
from skillkit_runtime.learning.evaluation import episode, suite_stamp
from skillkit_runtime.learning.experience.weights import check_trainable
from skillkit_runtime.learning.rollouts import BARE, Arm, Job, Speaker, Worker
from skillkit_runtime.learning.workers import Workers
from skillkit_runtime.models import remote
from skillkit_runtime.models.adapters import CHECKPOINTS, Card, locate, pinned, set_default, without_default
from skillkit_runtime.models.base import Usage
from skillkit_runtime.models.local import LocalModel
from skillkit_runtime.models.replies import Completion
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.rebuilt.build import build
from tests.learning.pools import Follower, saved
from tests.model_server import ModelServer, prompt_text
from tests.scripted import Script, act
from tests.worlds import notes

GIVE_UP = act({"do": "fail"})


class Quitter(Script):
    def act(self, prompt):
        return GIVE_UP


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def practising(url, **more):
    model = Speaker(name=more.pop("name", "hosted_vllm/any"), api_base=url)
    given = {"tasks": ["call-contact"], "reflector": None, "policy": False, "group": 2} | more
    return Settings(suite="demo", model=model, **given)


def adapter_of(base, name="mine"):
    folder = home("adapters", name)
    (folder / "adapter_config.json").write_text("{}")
    Card(base=base).save(folder)
    return folder


def test_ctrl_c_ends_the_evaluation_and_is_no_failed_episode(demo, skills):
    class Interrupted(Script):
        def act(self, prompt):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        episode(demo, Setup(demo, skills, Interrupted(), method=BARE), "call-contact", 1000)


def test_ctrl_c_stops_busy_workers_after_their_next_step(tmp_path):
    began, apps = threading.Event(), count()

    def endless(body):
        began.set()
        return act({"do": "launch", "text": list(DemoPhone().apps())[next(apps) % 5]})

    with ModelServer(endless) as server, pytest.raises(KeyboardInterrupt), Workers(DemoPhone, 2) as workers:
        arm = Arm(model=Speaker(name="hosted_vllm/any", api_base=server.url), limits=Limits(1, 500))
        for _ in range(4):
            workers._threads.submit(workers._run, Job(arm=arm, task="call-contact", seed=1, traces=tmp_path))
        began.wait(60)
        raise KeyboardInterrupt
    reasons = [file.read_text() for file in tmp_path.glob("*/trace.json")]
    assert 1 <= len(reasons) <= 2 and all("Interrupted." in reason for reason in reasons)


@pytest.mark.parametrize("arms", [(), ("--arms", "base")])
def test_a_model_that_does_not_answer_is_no_score_of_zero(arms, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "BACKOFF", ())
    with ModelServer(lambda body: 500) as server, pytest.raises(SkillkitError, match="could not be run"):
        model = "--model", "hosted_vllm/any", "--api-base", server.url
        command("eval", "demo", "--library", tmp_path, *model, *arms)
    assert len(server.requests) < 8


def test_a_world_built_anew_is_run_anew(tmp_path):
    build([notes.adding()]).save(tmp_path / "world")
    before = suite_stamp(f"world:{tmp_path / 'world'}")
    assert suite_stamp(f"world:{tmp_path / 'world'}") == before
    arms, instances = Arms(None, tmp_path, starters=True).named(["skills"]), [("set-alarm", 1000)]
    with Workers(DemoPhone) as workers:
        for _ in range(2):
            compare(workers, f"world:{tmp_path / 'world'}", arms, instances, tmp_path / "out")
            os.utime(next((tmp_path / "world").rglob("*.json")), (1, 1))
    assert len(list((tmp_path / "out/episodes").iterdir())) == 2


def test_a_users_folder_or_file_is_not_written_into(tmp_path):
    (tmp_path / "checkpoints").mkdir()
    (tmp_path / "results.json").write_text("mine")
    with pytest.raises(UsageError, match="in use"):
        check_trainable("local:any", tmp_path)
    for out in (tmp_path, tmp_path / "results.json", tmp_path / "results.json/below"):
        with pytest.raises(UsageError, match="in use"):
            command("eval", "demo", "--out", out)


def test_slips_cost_an_adaptation_neither_its_folder_nor_a_held_out_task(tmp_path):
    out = tmp_path / "out"
    with ModelServer(lambda body: GIVE_UP if body["model"] == "any" else 404) as server:
        with pytest.raises(UsageError, match="no task named call-contacts"):
            adapt(practising(server.url, held_out=["call-contacts"]), out, Allowance(1))
        with pytest.raises(UsageError, match="refused the request"):
            adapt(practising(server.url, name="hosted_vllm/typo"), out, Allowance(1))
        with pytest.raises(UsageError, match="allows no round"):
            adapt(practising(server.url), out, Allowance(1, rollouts=1))
        assert len(adapt(practising(server.url), out, Allowance(1)).rounds) == 1
        with pytest.raises(UsageError, match="frozen after 1 rounds"):
            adapt(practising(server.url), out, Allowance(2))


def test_a_kill_while_freezing_and_a_server_that_moved(tmp_path, monkeypatch):
    def killed(folder):
        (folder / CHECKPOINTS).mkdir()
        raise KeyboardInterrupt

    monkeypatch.setattr(frozen, "seal", killed)
    with ModelServer(lambda body: GIVE_UP) as server, pytest.raises(KeyboardInterrupt):
        adapt(practising(server.url.replace("//", "//ann:hunter42@")), tmp_path, Allowance(1))
    assert adapt(practising("http://127.0.0.1:1/v1"), tmp_path, Allowance(1)).rollouts == 2
    assert not (tmp_path / CHECKPOINTS).exists() and not (tmp_path / "adapted.json").stat().st_mode & 0o222
    assert not any("hunter42" in file.read_text() for file in tmp_path.rglob("*.json"))
    moved = Arm(model=practising("http://127.0.0.1:1/v1").model)
    assert Adapted.load(tmp_path).arm(moved).model == moved.model


def test_the_public_contract_with_a_reflector_that_talks_nonsense(tmp_path):
    def respond(body):
        return GIVE_UP if prompt_text(body).startswith("You operate") else "As an AI, I like {turtles"

    with ModelServer(respond) as server:
        model = "--model", "hosted_vllm/any", "--api-base", server.url
        said = command("adapt", "demo", *model, "--rounds", 2, "--group", 2, "--out", tmp_path / "out").stdout
    assert "2 rounds, 4 rollouts, 1 variants, 0 updates" in said


def test_one_unknown_price_does_not_lift_the_budget(tmp_path):
    state = State.open(tmp_path, practising(None))
    state.spend(Usage(cost=None)), state.spend(Usage(cost=3))
    assert (state.usage.cost, state.priced) == (None, 3)


def test_another_providers_key_does_not_go_to_your_server():
    own = Speaker(name="hosted_vllm/small", api_base="http://127.0.0.1:1/v1")
    found = [
        own.beside(name).api_base for name in ("mine", "hosted_vllm/Qwen/big", "openai/gpt-5", "local:x")
    ]
    assert found == [own.api_base, own.api_base, None, None]
    assert Speaker(name="openai/gpt-5").at(own.api_base).api_base is None


def test_the_default_adapter_stays_out_of_the_base_arm_and_of_what_is_frozen(tmp_path, monkeypatch):
    before = pinned("local:org/base")
    set_default("org/base", mine := adapter_of("org/base"))
    assert locate(before) == locate(without_default("local:org/base")) == ("org/base", None)
    assert pinned("local:org/base") == f"local:{mine}" and without_default("local:mine") == "local:mine"
    adapters = []

    def load(name, *_):
        adapters.append(locate(name)[1])
        return Quitter(), rollouts.JSON

    monkeypatch.setattr(rollouts, "load_speaker", load)
    few = "--tasks", "call-contact", "--seeds", 1, "--model", "local:org/base"
    command("eval", "demo", *few, "--arms", f"base,default=local:org/base,by-folder={mine}")
    assert adapters == [None, mine, mine]
    with pytest.raises(UsageError, match="no finished adaptation"):
        command("eval", "demo", *few, "--arms", f"base,adapted={tmp_path}")


def test_a_promotion_that_wins(monkeypatch):
    saved("call-contact", 1)
    mine = adapter_of("org/base")

    def load(name, *_):
        return Follower() if locate(name)[1] else Quitter(), rollouts.JSON

    monkeypatch.setattr(rollouts, "load_speaker", load)
    again = "promote", "mine", "demo", "--tasks", "call-contact", "--seeds", 3
    assert command(*again).exit_code == 0 and locate("local:org/base")[1] == mine
    assert command(*again).exit_code == 1  # It is now compared with itself.


def test_a_gui_models_adapter_keeps_its_dialect_and_is_sampled(tmp_path, monkeypatch):
    speaker = Speaker(name=f"local:{adapter_of('org/UI-TARS-1.5-7B')}")
    assert speaker.load()[1] == NATIVE_DIALECTS["ui-tars-1.5"]

    class Decoder:
        network = type("Network", (), {"vision": True})

        def complete(self, messages, schema, sampling):
            sampling.decisions.append("drawn")
            return Completion("Action: finished(content='')", Usage(calls=1), False)

    monkeypatch.setattr(LocalModel, "decoder", Decoder())
    job = Job(arm=Arm(model=speaker), task="call-contact", seed=1, traces=tmp_path, draw=0)
    assert Worker(DemoPhone).run(job).decisions
