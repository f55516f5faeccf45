"""The person here is scripted."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from skillkit.errors import UsageError
from skillkit.ui.action import Action
from skillkit.ui.element import MASK, Bounds, Element
from skillkit.ui.screen import SYSTEM_UI, Screen
from skillkit_runtime.devices.android.recognition import recognise
from skillkit_runtime.devices.android.touches import Decoder, on_display
from skillkit_runtime.traces.watching import watch
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.virtual.phone import Latency
from tests.android.helpers import Form, at, launch

PANEL = """add device 1: /dev/input/event4
  name:     "sec_touchscreen"
    ABS (0003): ABS_MT_POSITION_X     : value 0, min 0, max 4095, fuzz 0, flat 0, resolution 0
                ABS_MT_POSITION_Y     : value 0, min 0, max 4095, fuzz 0, flat 0, resolution 0
"""


@contextmanager
def watched(device):
    """Yields a list that holds the steps once the block has ended."""
    stop, ready, steps, announced = threading.Event(), threading.Event(), [], []
    with ThreadPoolExecutor() as pool:
        episode = pool.submit(watch, device, stop, announced.append, ready.set)
        try:
            assert ready.wait(20)
            yield steps
        finally:
            stop.set()
        steps += episode.result().steps
    assert announced[-1] is steps[-1]


def touch(phone, label, kind="tap", **more):
    phone.touch(at(phone.device.observe(), label, kind, **more))


def events(*frames):
    lines = (
        f"[  {100 + number / 10:.6f}] /dev/input/event4: EV_ABS  {event}  \r\n"
        for number, frame in enumerate(frames)
        for event in [*(f"ABS_MT_{part}" for part in frame.split(", ")), "SYN_REPORT 00000000"]
    )
    return "".join(lines)


@pytest.mark.parametrize("latency", [Latency(), Latency(0.02, 0.02, 0.1, 0.2)])
def test_an_email_becomes_steps_that_do_the_same_again(serve, connect, latency):
    phone = serve(latency=latency)
    with watched(connect(phone)) as steps:
        touch(phone, "Mail")
        touch(phone, "Compose")
        touch(phone, "To", "type", text="ann@example.com")
        touch(phone, "Body", "type", text="Hello 😀")
        touch(phone, "Send")
    assert [step.action.type for step in steps] == ["launch", "tap", "type", "type", "tap"]
    assert [step.target.label for step in steps[1:]] == ["Compose", "To", "Body", "Send"]
    assert all(step.by == "person" and step.after for step in steps)
    again = DemoPhone()
    for step in steps:
        assert again.observe().page == step.screen.page
        again.act(step.action)
    assert again.changes() == phone.device.changes() != []


def test_gestures_and_keys_are_told_apart(phone, device):
    launch(device, "Files")
    with watched(device) as steps:
        phone.touch(Action(type="launch", app="Mail"))
        phone.touch(Action(type="scroll", x=500, y=900, direction="down"))
        phone.touch(Action(type="swipe", x=800, y=900, x2=150, y2=900))
        phone.touch(Action(type="long_press", x=500, y=900))
        phone.touch(Action(type="key", key="back"))
    assert [step.action.type for step in steps] == ["launch", "scroll", "swipe", "long_press", "key"]
    assert (steps[0].action.app, steps[0].screen.package) == ("Mail", "org.skillkit.demo.files")
    assert [step.action for step in steps[2:]] == phone.actions[-3:]


def test_a_password_becomes_a_secrets_name(phone, device):
    with watched(device) as steps:
        touch(phone, "Shop")
        touch(phone, "Account")
        touch(phone, "Password", "type", text="open-sesame")
    assert (steps[-1].secret, steps[-1].action.text) == ("SHOP_PASSWORD", MASK)


def test_a_password_stays_secret_when_it_is_shown(serve, connect):
    phone = serve(form := Form())
    with watched(connect(phone)) as steps:
        form.reveals = True
        touch(phone, "Password", "type", text="hunter2")
    [step] = steps
    assert step.secret == "FORM_PASSWORD"
    assert "hunter2" not in step.action.text + step.after.to_xml().decode()


def test_the_keyboards_corner_key_is_enter(serve, connect):
    phone = serve(Form())
    with watched(connect(phone)) as steps:
        touch(phone, "First", "type", text="lamp")
        phone.keyboard_shown = True
        phone.touch(Action(type="tap", x=570, y=1150))
    assert [(step.action.type, step.action.text) for step in steps] == [("type", "lamp"), ("key", "")]
    assert steps[1].action.key == "enter"


@pytest.mark.parametrize("rotation", range(4))
def test_touches_follow_the_rotation(serve, connect, rotation):
    phone = serve(Form(rotation=rotation))
    with watched(connect(phone)) as steps:
        phone.touch(Action(type="tap", x=100, y=450))
    assert [step.action.point for step in steps] == [(100, 450)]


def test_the_panels_top_right_corner_is_top_left_when_turned_left():
    assert [on_display((1, 0), (100, 200), turns) for turns in range(4)] == [
        (99, 0),
        (0, 0),
        (0, 199),
        (199, 99),
    ]


def test_slots_and_unchanged_axes_are_decoded_from_any_pieces():
    text = events(
        "TRACKING_ID 00000001, POSITION_X 00000400, POSITION_Y 00000800",
        "SLOT 00000001, TRACKING_ID 00000002, POSITION_X 00000fff, POSITION_Y 00000fff",
        "TRACKING_ID ffffffff, SLOT 00000000, TRACKING_ID ffffffff",
        "TRACKING_ID 00000003, POSITION_Y 00000c00",
        "TRACKING_ID ffffffff",
    )
    decoder = Decoder(PANEL)
    strokes = [stroke for start in range(0, len(text), 7) for stroke in decoder.feed(text[start : start + 7])]
    found = [(stroke.fingers, on_display(stroke.path[-1], (1000, 2000), 0)) for stroke in strokes]
    assert found == [(2, (250, 1000)), (1, (250, 1500))]


def test_a_phone_without_a_readable_panel_is_refused():
    with pytest.raises(UsageError, match="getevent"):
        Decoder("could not open /dev/input/event0, Permission denied")


@pytest.mark.parametrize(
    ("path", "key"),
    [
        ([(5, 900), (400, 920)], "back"),
        ([(1075, 900), (700, 900)], "back"),
        ([(540, 2390), (540, 1500)], "home"),
        ([(200, 2350), (203, 2352)], "back"),
    ],
)
def test_system_gestures_and_buttons_are_keys(path, key):
    button = Element(
        "ImageView", Bounds(100, 2300, 300, 2400), SYSTEM_UI, f"{SYSTEM_UI}:id/back", clickable=True
    )
    bar = Element("FrameLayout", Bounds(0, 2300, 1080, 2400), SYSTEM_UI, children=[button])
    screen = Screen([*DemoPhone().observe().windows, bar])
    assert recognise(screen, path, 0.2, (1080, 2400)) == Action(type="key", key=key)
