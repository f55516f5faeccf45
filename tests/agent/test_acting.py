"""The model's part, in process: stale and covered targets, loops, limits, and the critic's evidence."""

import stat
from dataclasses import fields
from pathlib import Path

import pytest

from skillkit.storage import home
from skillkit_runtime.agent.critic import Observed
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.models.base import ModelError, Usage
from skillkit_runtime.traces.store import load_trace, prune, trace_folders
from skillkit_runtime.worlds.demo.state import Email
from tests.agent.helpers import git, run
from tests.demo.user import User
from tests.scripted import BETTER_PLAN, Answers, Interviewer, Turns, act, number, tap, write

ONCE = Limits(attempts=1)


def launch(app):
    return lambda prompt: [{"do": "launch", "text": app}]


def done(prompt):
    return [{"do": "done"}]


def actions(result):
    return [str(step) for step in load_trace(result.trace).steps]


def test_several_actions_of_one_reply_are_all_taken(demo, skills):
    model = Turns(
        launch("Mail"),
        lambda p: [tap(p, "Compose")],
        lambda p: [write(p, "To", "a@b.example"), write(p, "Subject", "Hi"), tap(p, "Send")],
    )
    run(demo, skills, "Mail somebody", model, limits=ONCE)
    assert [(email.to, email.subject) for email in demo.state.sent] == [("a@b.example", "Hi")]


def test_an_action_chosen_for_a_page_that_has_gone_is_not_sent(demo, skills):
    model = Turns(launch("Mail"), lambda p: [tap(p, "Compose"), tap(p, "More options")])
    result = run(demo, skills, "Look around", model, limits=ONCE)
    assert actions(result) == ["launch Mail", 'tap "Compose"']
    assert "The screen had changed" in model.asked("act")[-1]


def test_a_row_that_moved_while_the_model_thought_is_still_the_one_tapped(demo, skills):
    wanted = demo.state.inbox[0].subject

    def choose_slowly(prompt):
        demo.state.inbox.insert(0, Email("new@example.com", "me", "Just arrived", "Hello", "Somebody"))
        return [tap(prompt, wanted)]

    result = run(demo, skills, "Open a mail", Turns(launch("Mail"), choose_slowly), limits=ONCE)
    assert wanted in actions(result)[-1]


def test_delete_is_not_sent_when_the_page_now_shows_another_message(demo, skills):
    first, second = demo.state.inbox[:2]

    def swap(prompt):
        user = User(demo)
        user.do(type="key", key="back")
        user.tap(second.subject)
        return [tap(prompt, "Delete")]

    result = run(
        demo, skills, "Delete it", Turns(launch("Mail"), lambda p: [tap(p, first.subject)], swap), limits=ONCE
    )
    assert len(actions(result)) == 2


def test_nothing_is_sent_after_ctrl_c(demo, skills):
    def interrupt(line):
        if "Compose" in line:
            raise KeyboardInterrupt

    model = Turns(launch("Mail"), lambda p: [tap(p, "Compose"), {"do": "key", "text": "back"}])
    result = run(demo, skills, "Look around", model, progress=interrupt)
    assert (result.status, result.steps) == ("stopped", 2)


@pytest.mark.parametrize(
    ("move", "told"),
    [
        ({"do": "tap", "on": 99}, "no element 99"),
        ({"do": "tap"}, "needs an element"),
        ({"do": "type", "on": 1, "text": "x"}, "Only a field"),
        ({"do": "key", "text": "power; reboot"}, "key refused"),
        ({"do": "launch", "text": "Nothing"}, "no app Nothing"),
        ({"do": "push", "file": "/etc/passwd", "text": "/sdcard/Download/x"}, "as an argument"),
        ({"do": "write", "file": "flow.yaml", "text": "x"}, "can be written"),
    ],
)
def test_a_bad_move_is_refused_and_the_model_is_told(demo, skills, move, told):
    model = Turns(lambda prompt: [move])
    assert run(demo, skills, "Do it", model, limits=ONCE).steps == 0
    assert told in model.asked("act")[-1]


def test_a_loop_ends_the_attempt_long_before_the_limit(demo, skills):
    class Looping(Turns):
        def act(self, prompt):
            if "demo.mail" not in prompt.rpartition("Screen:")[2]:
                return act({"do": "launch", "text": "Mail"})
            return act(tap(prompt, "Compose") if number(prompt, "Compose") else {"do": "key", "text": "back"})

    model = Looping()
    result = run(demo, skills, "Go round", model, limits=ONCE)
    assert (result.status, result.steps) == ("failed", 7)
    assert "round in circles" in result.reason
    assert "you did this here before" in model.asked("act")[-1]


def test_an_action_that_changed_nothing_is_reported(demo, skills):
    model = Turns(launch("Clock"), lambda p: [{"do": "scroll", "text": "up"}])
    run(demo, skills, "Look", model, limits=ONCE)
    assert "scroll up; nothing changed" in model.asked("act")[-1]


def test_the_limits_on_steps_attempts_time_and_cost(demo, skills):
    class Costly(Interviewer):
        def ask(self, messages, reply, choices=None):
            return super().ask(messages, reply)[0], Usage(calls=1, cost=0.5)

    instruction = "Send an interview email to Kevin"
    result = run(demo, skills, instruction, Interviewer(BETTER_PLAN), limits=Limits(attempts=2, steps=1))
    assert (result.status, result.attempts, result.steps) == ("failed", 2, 2)
    assert (
        "limit of 0 seconds" in run(demo, skills, instruction, Interviewer(), limits=Limits(seconds=0)).reason
    )
    result = run(demo, skills, instruction, Costly(), limits=Limits(cost=1))
    assert (result.model_calls, result.reason) == (2, "The run reached its limit of $1.")


def test_an_unreadable_reply_is_a_failure(demo, skills):
    class Mute(Turns):
        def act(self, prompt):
            raise ModelError("No valid reply.", Usage(calls=2))

    result = run(demo, skills, "Do it", Mute())
    assert (result.status, result.model_calls, result.commits) == ("failed", 3, [])


@pytest.mark.parametrize(
    ("evidence", "why"),
    [(["Message sent"], "is on no screen"), (["Mail"], "No evidence"), ([], "No evidence")],
)
def test_the_critics_yes_needs_evidence_from_the_trace(demo, skills, evidence, why):
    model = Turns(launch("Mail"), done)
    model.criticise = lambda prompt: {"succeeded": True, "evidence": evidence}
    result = run(demo, skills, "Mail somebody", model, limits=ONCE)
    assert result.status == "failed"
    assert why in result.reason
    assert skills.get("task").metadata.status == "draft"


def test_a_task_that_says_send_is_not_done_by_new_text_alone(demo, skills):
    model = Turns(launch("Mail"), done)
    model.criticise = lambda prompt: {"succeeded": True, "evidence": ["Inbox"]}
    assert "no action did that" in run(demo, skills, "Send a mail", model, limits=ONCE).reason


def test_the_critics_input_has_no_room_for_a_skill_reasoning_or_a_verdict():
    assert [field.name for field in fields(Observed)] == [
        "instruction",
        "values",
        "screens",
        "actions",
        "answer",
        "pictures",
    ]


def test_a_question_gets_an_answer_and_replays_for_someone_else(demo, skills):
    first, second = demo.state.contacts[:2]
    model = Turns(
        launch("Contacts"), lambda p: [tap(p, first.name)], lambda p: [{"do": "done", "text": first.phone}]
    )
    model.criticise = lambda prompt: {"succeeded": True, "evidence": [first.phone]}
    assert run(demo, skills, f"What is the number of {first.name}?", model).answer == first.phone
    again = run(demo, skills, f"What is the number of {second.name}?")
    assert (again.answer, again.model_calls) == (second.phone, 0)


def test_a_missing_argument_is_asked_for(demo, skills):
    assert "--arg candidate=" in run(demo, skills, "send interview email", starters=True).reason
    assert (
        run(demo, skills, "send interview email", starters=True, person=Answers("Maria")).status
        == "succeeded"
    )
    assert demo.state.sent[0].to == demo.state.candidates["Maria"]


def test_asking_and_handing_over_reach_the_person(demo, skills):
    model = Turns(
        lambda p: [{"do": "ask", "text": "Which day?"}, {"do": "handover", "text": "Solve the captcha"}]
    )
    person = Answers("Tuesday", "")
    run(demo, skills, "Book it", model, person=person, limits=ONCE)
    assert "Solve the captcha" in person.questions[1]
    assert "the user said: Tuesday" in model.asked("act")[-1]


def test_an_edit_during_the_attempt_guides_the_next_step_and_is_its_own_commit(demo, skills):
    model = Turns(lambda p: [{"do": "append", "file": "backup.md", "text": "- Compose is the round button."}])
    run(demo, skills, "Do it", model, limits=ONCE)
    assert "backup.md:\n- Compose is the round button." in model.asked("act")[-1]
    assert git(skills, "log", "-3", "--format=%s").split() == [
        "Revise",
        "task",
        "Amend",
        "task",
        "Draft",
        "task",
    ]


def test_a_vision_model_gets_a_small_picture_and_may_tap_by_coordinates(demo, skills):
    class Seeing(Turns):
        vision = True

        def ask(self, messages, reply, choices=None):
            self.images = [*getattr(self, "images", []), *messages[-1].images]
            return super().ask(messages, reply)

    screen = demo.observe()
    x, y = next(e for e in screen.numbered if e.label == "Clock").bounds.centre
    model = Seeing(lambda p: [{"do": "tap", "xy": [x * 1000 // screen.width, y * 1000 // screen.height]}])
    result = run(demo, skills, "Open the clock", model, limits=ONCE)
    assert actions(result) == ['tap "Clock"']
    assert model.images[0].startswith(b"\xff\xd8")


def test_traces_are_private_and_pruned(demo, skills):
    traces = [Path(run(demo, skills, "Set the brightness to 40", starters=True).trace) for _ in range(3)]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (traces[0], *traces[0].iterdir())} == {0o700, 0o600}
    traces += [
        Path(run(demo, skills, f"Set the brightness to {level}", starters=True).trace) for level in (1, 2)
    ]
    prune(keep=1)
    assert trace_folders() == traces[-1:]
    assert len(list(home("cases", "set-brightness").iterdir())) == 3


def test_a_value_that_the_model_made_up_is_asked_for_instead(demo, skills):
    model = Turns()
    arguments = [
        {"name": name, "value": value}
        for name, value in (("to", "boss@example.com"), ("subject", "Hi"), ("body", "Hi"))
    ]
    model.pick = lambda prompt: {"skill": "send-email", "arguments": arguments}
    result = run(demo, skills, "Send my boss an email with Hi as subject and text", model, starters=True)
    assert (result.steps, "What is the to for send-email?" in result.reason) == (0, True)
