"""Scripted GUI models behind a loopback server, through litellm."""

import re

import pytest

from skillkit_runtime.agent.dialects.choosing import load_speaker
from skillkit_runtime.agent.guidance import Briefing
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.worlds.demo.drift import RENAMES
from skillkit_runtime.worlds.demo.phone import DemoPhone, Drift
from tests.agent.helpers import everything_in_git, run, taught
from tests.command import skillkit_json
from tests.gui_models import SPEAKERS, picture_in
from tests.model_server import ModelServer, completion, prompt_text
from tests.screens import named
from tests.scripted import Answers

ADD = 'Add a contact named "{}" with the number {}'
GLM = SPEAKERS["autoglm"]
UPDATED = Drift(0, renamed=True)


@pytest.fixture(autouse=True)
def plain_pictures(monkeypatch):
    """The scripts take positions from the phone, so drawing it would only cost time."""
    picture = DemoPhone().screenshot()
    monkeypatch.setattr(DemoPhone, "screenshot", lambda self: picture)


def speaking(speaker, phone, *steps, evidence=None):
    """Each step is an action's name and its argument. Without `evidence`, it knows nothing but actions."""
    steps = list(steps)

    def respond(body):
        prompt = prompt_text(body)
        if not prompt.startswith("You operate"):
            if evidence and prompt.startswith("You review"):
                return {"succeeded": True, "evidence": [evidence]}
            if "response_format" in body:
                return {"id": "contact", "intent": "Add a contact", "succeeded": True}
            return speaker.done()
        assert "response_format" not in body
        if not steps:
            return speaker.done()
        (verb, argument), size, screen = steps.pop(0), picture_in(body).size, phone.observe()
        if verb == "swipe_up":
            return speaker.swipe_up(speaker.at((0.4, 0.7), size), speaker.at((0.4, 0.3), size))
        if verb == "tap":
            x, y = named(screen, argument).bounds.centre
            argument = speaker.at((x / screen.width, y / screen.height), size)
        return getattr(speaker, verb)(argument)

    return ModelServer(respond)


def run_with(server, speaker, phone, library, instruction, **setup):
    with server:
        model, dialect = load_speaker(speaker.name, server.url, None, None)
        return run(phone, library, instruction, model, briefing=Briefing(dialect=dialect), **setup)


def adding(name, number):
    fields = ("tap", "Name"), ("type", name), ("tap", "Phone"), ("type", number)
    return ("launch", "Contacts"), ("swipe_up", None), ("tap", "Create contact"), *fields, ("tap", "Save")


@pytest.mark.parametrize("dialect", SPEAKERS)
def test_a_run_by_coordinates_replays_with_other_values_and_no_model(dialect, demo, skills):
    speaker, general = SPEAKERS[dialect], dialect.startswith("qwen")
    server = speaking(speaker, demo, *adding("Zoë O'Quill", "555-0141"), evidence=general and "Contact saved")
    person = Answers("yes")
    first = run_with(
        server, speaker, demo, skills, ADD.format("Zoë O'Quill", "555-0141"), person=person, yes=False
    )
    assert (first.status, first.model_calls) == ("succeeded", len(server.requests)), first.reason
    assert len(person.questions) == (not general) and "Quill" not in everything_in_git(skills)
    last_turn = [text for text in map(prompt_text, server.requests) if text.startswith("You operate")][-1]
    assert last_turn.count("note: Next.") == 8 and '"Name"; nothing changed' not in last_turn
    phone = DemoPhone()
    task = phone.reset("add-contact", 3)
    second = run(phone, skills, task.instruction, yes=False)
    assert (second.status, second.skill, second.model_calls) == ("succeeded", first.skill, 0), second.reason
    assert phone.judge(None).succeeded


def test_a_gui_model_repairs_a_flow_by_coordinates(skills):
    taught(skills, "add-contact")
    phone = DemoPhone(UPDATED)
    instruction = phone.reset("add-contact", 5).instruction
    name, number = re.search(r'"(.*)" with the number (.*)', instruction).groups()

    def respond(body):
        prompt, screen = prompt_text(body), phone.observe()
        was = re.search(r'\(it was "(.*?)"', prompt)[1]
        target = named(screen, RENAMES[was][0] if RENAMES[was][0] in screen.texts else was)
        if target.role == "field" and f'tap "{target.label}"' in prompt:
            return GLM.type(name if was == "Name" else number)
        x, y = target.bounds.centre
        return GLM.tap(GLM.at((x / screen.width, y / screen.height), None))

    result = run_with(ModelServer(respond), GLM, phone, skills, instruction)
    assert result.model_calls and phone.judge(None).succeeded, result.reason
    assert (result.status, result.attempts, result.branch) == ("succeeded", 1, None)
    assert run(DemoPhone(UPDATED), skills, ADD.format("Ann Lee", "555-0141")).status == "succeeded"


def test_a_model_that_can_judge_needs_no_person(demo, skills):
    server = speaking(GLM, demo, *adding("Ann Lee", "555-0141"), evidence="Contact saved")
    result = run_with(server, GLM, demo, skills, ADD.format("Ann Lee", "555-0141"))
    assert (result.status, result.skill) == ("succeeded", "add-contact-named-number")
    assert not any("response_format" in body for body in server.requests)


@pytest.mark.parametrize(
    ("setup", "evidence", "status"),
    [({}, None, "stopped"), ({"person": Answers("no")}, None, "failed"), ({}, "Contact saved", "failed")],
)
def test_finishing_is_not_succeeding(setup, evidence, status, demo, skills):
    server = speaking(GLM, demo, ("launch", "Contacts"), evidence=evidence)
    result = run_with(server, GLM, demo, skills, ADD.format("Ann", "555"), limits=Limits(attempts=1), **setup)
    assert (result.status, result.commits) == (status, [])


def test_a_tap_by_coordinates_on_send_is_asked_about(demo, skills):
    steps = ("launch", "Mail"), ("tap", "Compose"), ("tap", "To"), ("type", "a@example.com"), ("tap", "Send")
    result = run_with(speaking(GLM, demo, *steps), GLM, demo, skills, "Mail a@example.com", yes=False)
    assert result.status == "stopped" and 'tap "Send"' in result.reason and not demo.changes()


def test_a_withheld_screenshot_is_handed_over(demo, skills):
    demo.screenshot = lambda: None
    result = run_with(speaking(GLM, demo), GLM, demo, skills, "Open my bank")
    assert (result.status, result.steps) == ("stopped", 0) and "may not be captured" in result.reason


@pytest.mark.parametrize("name", ["tiny", *(SPEAKERS[one].name for one in ("mai-ui", "ui-tars", "autoglm"))])
@pytest.mark.parametrize("kind", ["words", "empty", "cut off"])
def test_an_unreadable_reply_is_a_failure(name, kind, demo, skills):
    speaker = next((one for one in SPEAKERS.values() if one.name == name), None)
    ending = speaker.done() if speaker else '{"actions": [{"do": "done"}'
    reply = {"words": "The task is complete.", "empty": "", "cut off": completion(ending, "length")}[kind]

    def respond(body):
        agreeable = {"id": "x", "intent": "x", "succeeded": True, "evidence": ["Clock"]}
        return reply if prompt_text(body).startswith("You operate") else agreeable

    with ModelServer(respond) as server:
        model, dialect = load_speaker(name, server.url, None, None)
        result = run(demo, skills, "Open the clock", model, briefing=Briefing(dialect=dialect))
    assert (result.status, result.model_calls) == ("failed", 3) and "no valid reply" in result.reason


def test_the_command_takes_a_dialect_and_fails_on_an_unreadable_reply():
    replies = iter([GLM.done(), GLM.done(), GLM.launch("Clock"), "任务已完成", "任务已完成"])
    with ModelServer(lambda body: next(replies)) as server:
        options = "--device", "demo", "--no-starters", "--model", "mine", "--api-base", server.url
        result = skillkit_json("run", "Look around", *options, env={"SKILLKIT_DIALECT": "autoglm"}, code=1)
    assert (result["status"], result["steps"], result["commits"]) == ("failed", 1, [])
    assert picture_in(server.requests[-1]).height == 1280
