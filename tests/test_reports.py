"""What users of other phone agents report, each on the virtual phone."""

import io
import logging
from contextlib import contextmanager

import pytest
from PIL import Image

from skillkit.storage import home
from skillkit.ui.element import Bounds, Element
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.agent.safety import journal
from skillkit_runtime.devices.android import fields
from skillkit_runtime.devices.android.adb import Server
from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.devices.base import ActionRefused, DeviceLost
from skillkit_runtime.worlds.virtual.phone import VirtualPhone
from skillkit_runtime.worlds.virtual.rpc import JavaError
from tests.agent.helpers import everything_in_git, run
from tests.android import helpers as android
from tests.flows.apps import App
from tests.screens import button, text
from tests.scripted import Script, Turns, act, number, tap, write

ONCE = Limits(attempts=1)


@contextmanager
def served(app, **options):
    with VirtualPhone(app, **options) as phone, AndroidDevice(server=Server(phone.port)) as device:
        device.patience = 0
        yield phone, device


@pytest.fixture(autouse=True)
def no_long_wait_for_text(monkeypatch):
    monkeypatch.setattr(fields, "_SHOWS_WITHIN", 0.02)


class Tabs(App):
    """Two tabs under a line that `caption` words from the number of taps."""

    def view(self):
        return [text(self.caption(len(self.taps))), button("Left"), button("Right")]

    def tap(self, label):
        pass


class Dithering(Script):
    def act(self, prompt):
        return act(tap(prompt, ("Left", "Right")[len(self.prompts) % 2]))


@pytest.mark.parametrize(
    ("caption", "steps"),
    [
        (lambda taps: f"Tab {'AB'[taps % 2]}", 6),
        (lambda taps: f"Updated {taps} s ago", 8),
        (lambda taps: f"Chapter {'I' * taps}", 20),
    ],
    ids=["the same screens", "a ticking clock", "progress"],
)
def test_a_loop_between_two_actions_ends_long_before_the_budget(skills, caption, steps):
    with served(Tabs(caption=caption)) as (_, device):
        result = run(device, skills, "Find it", Dithering(), limits=Limits(attempts=1, steps=20))
    assert (result.status, result.steps, "circles" in result.reason) == ("failed", steps, steps < 20)


def refuse_capture():
    raise JavaError("java.lang.NullPointerException")


@pytest.mark.parametrize("answer", ["nothing", "error", "JPEG", "PNG"])
def test_a_secure_screen_is_used_by_its_tree_and_a_lost_phone_is_reported(demo, skills, answer):
    model = Turns(lambda prompt: [tap(prompt, "Mail")])
    model.vision = True
    with served(demo, secure=answer in ("nothing", "error")) as (phone, device):
        if not phone.secure:
            Image.new("RGB", (108, 240)).save(black := io.BytesIO(), answer)
            demo.screenshot = black.getvalue
        for _ in range(3 if answer == "error" else 0):
            phone.before("takeScreenshot".__eq__, refuse_capture)
        result = run(device, skills, "Open Mail", model, limits=ONCE)
        assert (result.steps, result.reason, list(home("traces").rglob("*.jpg"))) == (1, "Out of turns.", [])
        phone.state = "offline"
        with pytest.raises(DeviceLost, match="stopped answering"):
            device.screenshot()


@pytest.mark.parametrize("rule", [lambda words: "", lambda words: words.encode("ascii", "replace").decode()])
def test_text_that_is_dropped_or_mangled_is_not_reported_as_typed(skills, rule):
    form, model = android.Form(rule), Turns(lambda prompt: [write(prompt, "First", "你好 😀")])
    with served(form) as (_, device):
        result = run(device, skills, "Greet", model, limits=ONCE)
    assert (result.steps, form.values["First"]) == (0, "")
    assert "did not take the text" in model.asked("act")[-1]


def test_a_half_drawn_tree_does_not_pass_for_typed_text():
    form = android.Form(lambda words: "")
    whole = form.observe().windows[0]
    half = Screen([Element(whole.class_name, Bounds(0, 0, *form.size), whole.package)])
    with served(form) as (phone, device):
        phone.after(lambda step: step.action.type == "type", lambda: setattr(form, "observe", lambda: half))
        with pytest.raises(ActionRefused, match="nothing shows that it took the text"):
            android.write(device, "First", "hello")


@pytest.mark.parametrize("given", ["in the instruction", "as an argument", "as an answer"])
def test_a_password_that_is_no_stored_secret_is_in_no_log_either(demo, skills, caplog, given):
    caplog.set_level(logging.DEBUG)
    demo.state.password = password = "tr0ub4dor&3"

    class Signing(Turns):
        def criticise(self, prompt):
            return {"succeeded": False, "cause": f"Perhaps {password} is wrong."}

    model = Signing(
        lambda p: [{"do": "launch", "text": "Shop"}],
        lambda p: [tap(p, "Account")],
        lambda p: [
            write(p, "Email", "a@example.org"),
            write(p, "Password", password),
            tap(p, "Sign in", irreversible=True),
        ],
    )
    instruction = f"Sign in with {password}" if given == "in the instruction" else "Sign in"
    args, printed = {"password": password} if given == "as an argument" else None, []
    with served(demo) as (_, device):
        result = run(device, skills, instruction, model, args=args, progress=printed.append, limits=ONCE)
    assert (demo.state.accounts, len(journal.unresolved())) == (["a@example.org"], 1)
    stored = [path.read_text(errors="replace") for path in home().rglob("*") if path.is_file()]
    told = [*printed, result.model_dump_json(), caplog.text, everything_in_git(skills)]
    assert not [words for words in (*stored, *told) if "tr0ub4dor" in words]


def test_another_tool_that_takes_the_service_during_a_run_is_named(demo, skills):
    def take():
        phone.automation_taken = True

    def open_mail(prompt):
        return [{"do": "tap", "on": number(prompt, "Mail")}]

    with served(demo) as (phone, device):
        action = android.at(device.observe(), "Files")
        phone.after(lambda step: True, take)
        assert "Another tool holds" in run(device, skills, "Open Mail", Turns(open_mail)).reason
        with pytest.raises(ActionRefused, match=r"Nothing was sent\. Another tool holds"):
            device.act(action)
        phone.automation_taken = False
        assert (device.observe().package, len(phone.actions)) == ("org.skillkit.demo.mail", 1)


def test_a_cut_answer_does_not_give_the_phone_another_name_in_the_journal(demo):
    with VirtualPhone(demo, serial="over-wifi", hardware_serial="R5CT") as phone:
        phone.before("shell".__eq__, "cut")
        with AndroidDevice(server=Server(phone.port)) as device:
            assert device.name == "R5CT"
