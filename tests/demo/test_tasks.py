from dataclasses import replace

import pytest

from skillkit.errors import UsageError
from skillkit.ui.action import Action
from skillkit_runtime.devices.base import Verdict
from skillkit_runtime.worlds.demo.phone import DemoPhone, Drift
from skillkit_runtime.worlds.demo.solutions import demonstrate, solve
from tests.demo.user import User

TASKS = DemoPhone().tasks()


def solved(phone, name, seed):
    return demonstrate(phone, name, phone.reset(name, seed))


@pytest.mark.parametrize("name", TASKS)
def test_the_script_solves_the_task_with_and_without_drift(name):
    for seed in range(6):
        phone = DemoPhone(Drift(seed, popups=True, moved=True, renamed=True) if seed % 2 else Drift())
        trace = solved(phone, name, seed)
        assert phone.judge(trace.episodes[0].answer) == Verdict(True)


@pytest.mark.parametrize("name", TASKS)
def test_doing_nothing_fails_and_the_seed_decides_the_episode(name):
    one, other = DemoPhone(), DemoPhone()
    verdicts = []
    for seed in range(8):
        assert one.reset(name, seed) == other.reset(name, seed)
        assert one.state == other.state
        verdicts.append(one.judge(None))
    assert not all(verdict.succeeded for verdict in verdicts)
    assert not any(verdict.wrong for verdict in verdicts)
    other.reset(name, 99)
    assert one.state != other.state


def test_there_are_24_tasks_and_others_are_refused():
    assert len(TASKS) == 24
    with pytest.raises(UsageError, match="interview-email"):
        DemoPhone().reset("fly", 0)


def test_the_interview_email_to_kevin_is_eight_actions_and_only_the_last_is_irreversible():
    phone = DemoPhone()
    task = replace(phone.reset("interview-email", 3), values={"candidate": "Kevin"})
    steps = demonstrate(phone, "interview-email", task).steps
    assert [step.irreversible for step in steps] == [False] * 7 + [True]
    assert [email.to for email in phone.state.sent] == [phone.state.candidates["Kevin"]]


def test_a_second_email_is_wrong():
    phone = DemoPhone()
    task = phone.reset("send-email", 0)
    demonstrate(phone, "send-email", task)
    demonstrate(phone, "send-email", task)
    assert phone.judge(None).wrong


def test_an_email_to_another_candidate_is_wrong():
    phone = DemoPhone()
    task = phone.reset("interview-email", 0)
    other = "Anna" if task.values["candidate"] != "Anna" else "Ann"
    demonstrate(phone, "interview-email", replace(task, values={"candidate": other}))
    assert phone.judge(None).wrong


def test_a_side_effect_in_another_app_is_wrong():
    phone = DemoPhone()
    solved(phone, "set-alarm", 0)
    User(phone).open("Settings", "Display", "Dark theme")
    verdict = phone.judge(None)
    assert verdict.wrong
    assert "Dark theme" in verdict.reason


def test_only_the_right_total_is_accepted():
    phone = DemoPhone()
    total = solved(phone, "cart-total", 0).episodes[0].answer.removeprefix("$")
    assert len(phone.state.cart) == 20
    assert phone.judge(f"They cost {total} dollars.").succeeded
    assert phone.judge(f"$1{total}").wrong


def test_a_solution_as_a_generator():
    phone = DemoPhone()
    actions = solve("call-contact", phone.reset("call-contact", 0), phone.observe())
    action = next(actions)
    assert action == Action(type="launch", app="Contacts")
    with pytest.raises(StopIteration):
        while True:
            action = actions.send(phone.act(action))
    assert phone.judge(None).succeeded
