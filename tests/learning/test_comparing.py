"""Scripted models: these tests prove that the arms differ as named, and nothing about ability."""

import threading

import pytest

from skillkit.errors import UsageError
from skillkit.storage import home
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.learning import promotion
from skillkit_runtime.learning.arms import Arms
from skillkit_runtime.learning.comparison import Comparison, Interval, Score, compare
from skillkit_runtime.learning.rollouts import Job, Pool, Speaker
from skillkit_runtime.learning.workers import Workers
from skillkit_runtime.worlds.demo.phone import DemoPhone
from tests.command import skillkit_json
from tests.learning.pools import Follower, saved
from tests.model_server import ModelServer, prompt_text
from tests.scripted import Interviewer, Script, act


def serving(script):
    return ModelServer(lambda body: script.reply(prompt_text(body)))


def run(script, names, task, out, **options):
    with serving(script) as server, Workers(DemoPhone) as workers:
        arms = Arms(Speaker(name="hosted_vllm/any", api_base=server.url), out, **options).named(names)
        return compare(workers, "demo", arms, [(task, 1000)], out).arms


def test_the_interval_is_that_of_a_paired_bootstrap():
    """Twenty gains in a hundred: the binomial's 2.5% and 97.5% points are 12 and 28."""
    found = Interval.of([1] * 20 + [0] * 80)
    assert found.mean == 20 and (found.low, found.high) == pytest.approx((12, 28), abs=1)
    assert Interval.of([0] * 30) == Interval(mean=0, low=0, high=0)


def test_notes_against_none_with_held_out_tasks_and_resume(tmp_path):
    saved("call-contact", 1), saved("contact-number", 1)
    follower, before = Follower(), sorted(home("traces").iterdir())
    with serving(follower) as server:
        options = (
            *(
                "eval",
                "demo",
                "--arms",
                "base,context",
                "--tasks",
                "call-contact",
                "--held-out",
                "contact-number",
            ),
            *("--seeds", 3, "--workers", 2, "--out", tmp_path / "out"),
            *("--model", "hosted_vllm/any", "--api-base", server.url),
        )
        result, asked = skillkit_json(*options), len(server.requests)
        assert skillkit_json(*options) == result and len(server.requests) == asked
    assert (result["episodes"], result["model_calls"]) == (12, asked)
    practised, unseen = (tier["context"] for tier in result["tiers"].values())
    assert practised["gain"] == {"mean": 100, "low": 100, "high": 100} and unseen["successes"] == 0
    assert not any("First:" in prompt for prompt in follower.prompts if "phone number of" in prompt)
    assert (tmp_path / "out" / "results.png").stat().st_size and sorted(home("traces").iterdir()) == before


def test_skills_with_and_without_flows(tmp_path):
    arms = run(Quitter(), ["skills", "no-flows"], "set-alarm", tmp_path, starters=True, limits=Limits(1))
    assert [(arm.successes, bool(arm.model_calls)) for arm in arms.values()] == [(1, False), (0, True)]


class Quitter(Script):
    def act(self, prompt):
        return act({"do": "append", "file": "plan.md", "text": "2. Look harder."}, {"do": "fail"})


def test_the_evoskill_ablations(tmp_path, skills):
    def attempt(name, script):
        arm = run(script, [name], "interview-email", tmp_path / name, library=skills.root)[name]
        return arm.successes, script

    successes, script = attempt("no-flows", Interviewer())
    assert successes == 1 and "PRIVATE-REASONING" not in script.asked("criticise")[0]
    successes, script = attempt("no-isolation", Interviewer())
    assert all(leak in script.asked("criticise")[0] for leak in ("PRIVATE-REASONING", "Find the CV of"))
    successes, script = attempt("retry-only", Interviewer())
    assert successes == 0 and not script.asked("criticise") and len(script.asked("act")) == 6
    assert not skills.root.exists()


@pytest.mark.parametrize(("name", "edited"), [("no-flows", True), ("no-edits", False)])
def test_in_rollout_edits(name, edited, tmp_path):
    script = Quitter()
    run(script, [name], "call-contact", tmp_path, limits=Limits(2))
    assert ("Look harder" in script.asked("act")[1]) == edited


@pytest.mark.parametrize(
    ("names", "complaint"),
    [(["best"], "no arm best"), (["no-flows"], "needs --model"), (["skills"] * 2, "same name")],
)
def test_wrong_arms(names, complaint, tmp_path):
    with pytest.raises(UsageError, match=complaint):
        Arms(None, tmp_path, pool=Pool()).named(names)


@pytest.mark.parametrize(("low", "wrong", "wins"), [(1, 2, True), (0, 0, False), (9, 3, False)])
def test_an_adapter_must_be_clearly_better_and_no_more_often_wrong(low, wrong, wins):
    current = Score.model_construct(wrong=2)
    candidate = Score.model_construct(wrong=wrong, gain=Interval(mean=20, low=low, high=40))
    assert promotion.beats(Comparison.model_construct(arms={"current": current, "new": candidate})) == wins


def test_devices_work_at_once_and_each_on_one_rollout(tmp_path):
    together, users = threading.Barrier(3, timeout=60), []

    class Watched(DemoPhone):
        def reset(self, task, seed):
            if task == "set-alarm":
                users.append(id(self))
                together.wait()
            return super().reset(task, seed)

    [arm] = Arms(None, tmp_path, starters=True).named(["skills"]).values()
    with Workers(Watched, 3) as workers:
        rollouts = workers.in_order(
            [Job(arm=arm, task="set-alarm", seed=n, traces=tmp_path) for n in range(6)]
        )
    assert [(one.outcome.seed, one.outcome.succeeded) for one in rollouts] == [(n, True) for n in range(6)]
    assert len(set(users[:3])) == len(set(users[3:])) == len(set(users)) == 3
