"""A scripted model takes over where the screen differs."""

import pytest

from skillkit_runtime.worlds.demo.phone import DemoPhone, Drift
from tests.agent.helpers import git, run, taught
from tests.scripted import BETTER_PLAN, Interviewer, Repairer, Turns, tap

KEVIN = "Send an interview email to Kevin"
UPDATED = Drift(0, renamed=True)


@pytest.fixture
def skill(skills):
    return taught(skills, "interview-email")


def test_with_no_model_it_stops_and_says_which_step_and_why(skills, skill):
    result = run(DemoPhone(Drift(1, renamed=True)), skills, KEVIN)
    assert result.status == "stopped"
    assert "Step 5 (tap compose) does not fit: nothing on the screen clearly fits compose" in result.reason


@pytest.mark.parametrize("variant", range(3))
def test_a_repair_is_a_small_diff_that_only_adds_and_serves_both_versions(skills, skill, variant):
    phone, model = DemoPhone(Drift(variant, renamed=True)), Repairer()
    result = run(phone, skills, KEVIN, model)
    assert (result.status, len(result.commits), result.branch) == ("succeeded", 1, None)
    assert (len(phone.state.sent), model.asked("criticise")) == (1, [])
    added, removed, path = git(skills, "show", "--numstat", "--format=").split()
    assert (removed, path) == ("0", "interview-email/a11y/locators.yaml")
    assert int(added) < 40
    for drift in (Drift(variant, renamed=True), Drift()):
        assert run(DemoPhone(drift), skills, "Send an interview email to Maria").status == "succeeded"


def test_a_pop_up_becomes_a_rule_that_fires_at_any_step(skills, skill):
    for seed in range(8):
        run(DemoPhone(Drift(seed, popups=True)), skills, KEVIN, Repairer())
    assert len(skills.get(skill.id).flow.interruptions) == 3
    assert skills.get(skill.id).flow.steps == skill.flow.steps
    for seed in range(20, 30):
        phone = DemoPhone(Drift(seed, popups=True))
        assert run(phone, skills, KEVIN).status == "succeeded"
        assert len(phone.changes()) == 1


def test_a_frozen_skill_fails_instead_of_repairing(skills, skill):
    (skills.folder(skill.id) / "metadata.json").write_text(
        skill.with_metadata(frozen=True).files["metadata.json"]
    )
    result = run(DemoPhone(Drift(1, renamed=True)), skills, KEVIN, Repairer())
    assert (result.status, result.model_calls, result.commits) == ("failed", 0, [])


def test_a_repair_of_the_flagged_step_asks_though_its_new_label_says_nothing(skills, skill):
    class Rebranded(DemoPhone):
        def observe(self):
            return super().observe().rewritten(lambda text: "Whoosh" if text == "Send" else text)

    phone = Rebranded()
    assert (
        "cannot be undone" in run(phone, skills, KEVIN, Turns(lambda p: [tap(p, "Whoosh")]), yes=False).reason
    )
    assert phone.state.sent == []


def test_a_repair_that_the_gate_vetoes_waits_on_a_branch(skills, skill):
    result = run(
        DemoPhone(UPDATED), skills, KEVIN, Repairer(), gate=lambda before, after: "It breaks a case."
    )
    assert (result.status, bool(result.branch), skills.get(skill.id)) == ("succeeded", True, skill)


def test_when_only_the_critic_would_call_it_done_the_flows_checks_stand(skills, skill):
    class Reworded(DemoPhone):
        def observe(self):
            return super().observe().rewritten(lambda text: text.replace("Message sent", "On its way"))

    model = Turns(*[lambda p: [{"do": "done"}]] * 3)
    model.criticise = lambda prompt: {"succeeded": True, "evidence": ["On its way"]}
    phone = Reworded()
    result = run(phone, skills, KEVIN, model)
    assert (result.status, len(phone.state.sent), skills.get(skill.id)) == ("stopped", 1, skill)


def test_composed_text_stays_a_model_step_and_the_rest_replays(demo, skills):
    run(demo, skills, KEVIN, Interviewer(BETTER_PLAN))
    assert [step.do for step in skills.get("interview-email").flow.steps] == [
        "launch",
        "tap",
        "read",
        "launch",
        "tap",
        "type",
        "model",
        "tap",
    ]
    result = run(demo, skills, "Send an interview email to Maria", Interviewer())
    assert (result.status, result.model_calls, result.commits) == ("succeeded", 1, [])
    assert (demo.state.sent[0].to, demo.state.sent[0].body[:10]) == (
        demo.state.candidates["Maria"],
        "Dear Maria",
    )
