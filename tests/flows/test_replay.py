"""Replay on the demo phone, with no model."""

import pytest

from skillkit_runtime.agent.run import Setup
from skillkit_runtime.devices.android.adb import Server
from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.learning.evaluation import evaluate
from skillkit_runtime.worlds.demo.phone import DemoPhone, Drift
from skillkit_runtime.worlds.demo.state import Contact, Email, File
from skillkit_runtime.worlds.virtual.phone import Latency, VirtualPhone
from tests.agent.helpers import run, taught
from tests.demo.user import User
from tests.scripted import Answers

KEVIN = "Send an interview email to Kevin"
JUDGED = ("reply-email", "add-cheapest", "cart-total")


def start(device, library, instruction, **options):
    return run(device, library, instruction, starters=True, **options)


@pytest.mark.parametrize("task", [task for task in DemoPhone().tasks() if task not in JUDGED])
def test_each_starter_skill_does_its_task_with_new_values_and_knows_it(demo, skills, task):
    for seed in (50, 51):
        result = start(demo, skills, demo.reset(task, seed).instruction, person=Answers("yes"))
        assert (result.status, result.model_calls, result.commits) == ("succeeded", 0, []), result.reason
        assert demo.judge(result.answer).succeeded


@pytest.mark.parametrize("task", JUDGED)
def test_what_needs_judgement_stops_before_the_first_action(demo, skills, task):
    [outcome] = evaluate(demo, Setup(demo, skills), [task], [50])
    assert "needs a model" in outcome.reason
    assert demo.observe().is_launcher


def test_every_candidates_address_is_read_again(demo, skills):
    for name in demo.state.candidates:
        assert start(demo, skills, "send interview email", args={"candidate": name}).status == "succeeded"
    assert sorted(email.to for email in demo.state.sent) == sorted(demo.state.candidates.values())


def test_ann_is_not_anna(demo, skills):
    demo.state.files.remove(demo.state.file("Ann_CV.pdf"))
    result = start(demo, skills, "Send an interview email to Ann")
    assert (result.status, demo.changes()) == ("stopped", [])
    assert "Step 2" in result.reason and 'for "Ann"' in result.reason


@pytest.mark.parametrize("position", range(8, 14))
def test_two_kevins_are_a_question_even_across_the_screens_edge(demo, skills, position):
    names = (
        [f"Aaron {letter}" for letter in "ABCDEFGHIJKLMN"[:position]] + ["Kevin Lee"] * 2 + ["Zed A", "Zed B"]
    )
    demo.state.contacts[:] = [Contact(name, f"555 01{n:02}") for n, name in enumerate(names)]
    assert "Which one is meant?" in start(demo, skills, "Call Kevin Lee").reason
    assert demo.state.calls == []


def test_the_person_may_choose_between_two(demo, skills):
    demo.state.inbox[:0] = [
        Email("a@example.com", "me", "Lunch", body, "Ann") for body in ("Monday?", "Friday?")
    ]
    assert start(demo, skills, 'Delete the email "Lunch"', person=Answers("Friday")).status == "succeeded"
    assert [email.body for email in demo.state.inbox if email.subject == "Lunch"] == ["Monday?"]


def test_it_starts_from_wherever_the_app_was_left(demo, skills):
    User(demo).open("Files", "Maria_CV.pdf" if User(demo).sees("Maria_CV.pdf") else "Kevin_CV.pdf")
    User(demo).open("Mail", demo.state.inbox[0].subject)
    assert start(demo, skills, "Send an interview email to Zoe").status == "succeeded"
    assert [email.to for email in demo.state.sent] == [demo.state.candidates["Zoe"]]


def test_a_question_left_by_a_run_that_broke_off_is_declined(demo, skills):
    first, second, *rest = demo.state.inbox
    User(demo).open("Mail", first.subject, "Delete")
    assert run(demo, skills, f'Delete the email "{second.subject}"', starters=True).status == "succeeded"
    assert demo.state.inbox == [first, *rest]


def test_an_open_draft_survives(demo, skills):
    user = User(demo)
    user.open("Mail", "Compose")
    user.type("Body", "My own half-written words")
    assert start(demo, skills, KEVIN).status == "succeeded"
    assert [draft.body for draft in demo.drafts()] == ["My own half-written words"]
    assert "half-written" not in demo.state.sent[0].body


def test_a_draft_that_the_app_will_not_leave_stops_the_run(demo, skills):
    class SingleTask(DemoPhone):
        def act(self, action):
            return super().act(action.model_copy(update={"fresh": False}))

    phone = SingleTask()
    User(phone).open("Mail", "Compose")
    User(phone).type("To", "friend@example.com")
    assert "unfinished" in start(phone, skills, KEVIN).reason
    assert ([draft.to for draft in phone.drafts()], phone.state.sent) == (["friend@example.com"], [])


def test_a_send_that_shows_no_effect_is_no_success_and_is_not_repeated(skills):
    class Deaf(DemoPhone):
        sends = 0

        def act(self, action):
            target = self.observe().at(action.x, action.y) if action.type == "tap" else None
            if target and target.label == "Send":
                self.sends += 1
                return self.observe()
            return super().act(action)

    phone = Deaf()
    assert start(phone, skills, KEVIN).status == "stopped"
    assert "skillkit resolve" in start(phone, skills, KEVIN).reason
    assert phone.sends == 1


def test_a_swipe_does_not_start_on_a_button_that_floats_over_the_row(demo, skills):
    for position in range(len(demo.state.inbox)):
        phone = DemoPhone()
        wanted = phone.state.inbox[position]
        start(phone, skills, f'Archive the email "{wanted.subject}"')
        assert phone.state.archive == [wanted]


@pytest.mark.parametrize("said", ["7:30", "07:30", "7:30 am", "7:30 pm"])
def test_a_time_is_set_however_it_is_written_through_the_android_code(demo, skills, said):
    with VirtualPhone(demo) as phone, AndroidDevice(phone.serial, server=Server(phone.port)) as device:
        assert start(device, skills, f"Set an alarm for {said}").status == "succeeded"
    assert demo.changes() == [f"Added to alarms: {19 if 'pm' in said else 7}:30 (on)"]


def test_emoji_and_chinese_are_typed_and_checked(demo, skills):
    with VirtualPhone(demo) as phone, AndroidDevice(phone.serial, server=Server(phone.port)) as device:
        result = start(
            device, skills, 'Email a@example.com with the subject "你好 🎂" and the text "{x} $(y)"'
        )
    assert (result.status, demo.state.sent[0].subject, demo.state.sent[0].body) == (
        "succeeded",
        "你好 🎂",
        "{x} $(y)",
    )


def test_it_waits_out_transitions_and_slow_loads(skills):
    demo = DemoPhone(Drift(3, slow_loads=True, moved=True))
    with (
        VirtualPhone(demo, Latency.realistic()) as phone,
        AndroidDevice(phone.serial, server=Server(phone.port)) as device,
    ):
        assert start(device, skills, KEVIN).status == "succeeded"
    assert [email.to for email in demo.state.sent] == [demo.state.candidates["Kevin"]]


def test_a_hand_written_flow_with_every_yaml_trap_means_what_it_says(demo, skills, tmp_path):
    folder = skills.root / "morning"
    (folder / "a11y").mkdir(parents=True)
    files = {
        "metadata.json": """{"format": 1, "id": "morning", "intent": "Morning", "apps": ["Clock", "Files"],
            "status": "verified", "phrasings": ["Prepare the morning"],
            "arguments": {"properties": {"copy": {"type": "string"}, "label": {"type": "string"}}}}""",
        "plan.md": "1. Do it.\n",
        "flow.yaml": """format: 1
steps:
  - {do: pull, file: "{copy}", path: /sdcard/Download/notes.txt}
  - {do: launch, value: Clock}
  - {do: tap, target: add}
  - do: set
    target: time
    value: 7:30
  - do: type
    target: label
    value: {label}
    optional: yes
  - {do: expect, checks: [{target: time, value: "07:30"}]}
  - {do: tap, target: save, irreversible: no}
checks:
  - shows: Alarm set for 7:30
""",
        "a11y/locators.yaml": """format: 1
locators:
  add: [{label: Add alarm}]
  time: [{role: time_picker}]
  label: [{role: field, label: Label}]
  save: [{id: save}]
""",
    }
    for name, content in files.items():
        (folder / name).write_bytes(content.replace("\n", "\r\n").encode("utf-8-sig"))
    demo.state.files.append(File("notes.txt", b"hello"))
    result = run(demo, skills, "Prepare the morning", args={"copy": str(tmp_path / "notes.txt")})
    assert (result.status, demo.changes()) == ("succeeded", ["Added to alarms: 7:30 (on)"]), result.reason
    assert (tmp_path / "notes.txt").read_bytes() == b"hello"


def test_a_flow_that_leaves_an_argument_unused_does_not_replay(demo, skills):
    skill = taught(skills, "call-contact")
    arguments = {"type": "object", "properties": {**skill.metadata.properties, "line": {"type": "string"}}}
    (skills.folder(skill.id) / "metadata.json").write_text(
        skill.with_metadata(arguments=arguments).files["metadata.json"]
    )
    result = run(demo, skills, f"Call {demo.state.contacts[0].name}")
    assert (result.steps, "no step uses the argument {line}" in result.reason) == (0, True)
