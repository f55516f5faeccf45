import io
import os
import subprocess
import sys
import time

import pytest
from PIL import Image

from skillkit.ui.action import Action
from skillkit_runtime.devices.base import ActionRefused, DeviceLost
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.demo.solutions import demonstrate
from tests.android.helpers import Form, at, compose, launch, sends, tap, write

MARKET = "org.skillkit.demo.market"


@pytest.mark.parametrize("task", DemoPhone().tasks())
def test_every_scripted_solution_works_through_the_protocols(phone, device, task):
    device.patience = 0
    trace = demonstrate(device, task, phone.device.reset(task, 1))
    assert phone.device.judge(trace.episodes[0].answer).succeeded


@pytest.mark.parametrize("fault", ["cut", "500", "stall", "unplug"])
def test_an_action_with_no_reply_is_not_sent_again(phone, connect, fault):
    device = connect(phone, timeout=0.5 if fault == "stall" else 20)
    compose(device)
    phone.after(sends, fault)
    send = at(device.observe(), "Send")
    with pytest.raises(DeviceLost, match="may or may not"):
        device.act(send)
    assert phone.actions.count(send) == 1
    assert len(phone.device.changes()) == 1


@pytest.mark.parametrize("action", [Action(type="tap", x=9, y=9), Action(type="launch", app="Mail")])
def test_an_action_that_could_not_be_sent_is_refused(phone, device, action):
    launch(device, "Files")
    phone.state, phone.actions = "offline", []
    with pytest.raises(ActionRefused, match="othing was sent"):
        device.act(action)
    with pytest.raises(DeviceLost):
        device.observe()
    phone.state = "device"
    assert device.observe().package.endswith("files")
    assert not phone.actions


def test_losing_the_phone_after_the_action_is_no_refusal(phone, device):
    phone.after(lambda step: True, lambda: setattr(phone, "state", "offline"))
    with pytest.raises(DeviceLost):
        tap(device, "Mail")


def test_a_server_that_someone_else_stops_is_started_again(phone, connect):
    other = connect(phone, private_name="other")
    device = connect(phone)
    action = at(device.observe(), "Mail")
    other.close()
    assert phone.servers == 0
    assert device.act(action).package.endswith("mail")
    assert phone.actions == [action]


def test_no_server_is_left_after_close_or_a_kill(phone, connect):
    connect(phone).close()
    assert phone.servers == 0
    script = """
from skillkit.ui.action import Action
from skillkit_runtime.devices.android.device import AndroidDevice
AndroidDevice().act(Action(type="key", key="home"))
"""
    running = []
    phone.after(lambda step: True, lambda: (running.append(phone.servers), child.kill()))
    child = subprocess.Popen([sys.executable, "-c", script], env=os.environ)
    assert child.wait(60) == -9
    deadline = time.monotonic() + 10
    while phone.servers and time.monotonic() < deadline:
        time.sleep(0.01)
    assert (running, phone.servers) == ([1], 0)
    assert connect(phone).observe().elements


def test_a_label_that_no_package_name_holds_is_found_on_the_launcher_once(phone, connect):
    with connect(phone) as device:
        assert launch(device, " shop").package == MARKET
        launch(device, "Mail")
    phone.actions.clear()
    device = connect(phone)
    assert launch(device, "Shop").package == MARKET
    assert phone.actions == [Action(type="launch", app=MARKET)]
    assert device.apps()["Shop"] == MARKET


def test_launch_resumes_a_draft_and_fresh_opens_beside_it(phone, device):
    compose(device)
    launch(device, "Files")
    assert "Hello" in launch(device, "org.skillkit.demo.mail").texts
    assert "Inbox" in launch(device, "Mail", fresh=True).texts
    assert len(phone.device.drafts()) == 1


@pytest.mark.parametrize("app", ["Nothing; reboot", "com.example.absent"])
def test_a_missing_app_is_refused_and_the_app_in_front_stays(device, app):
    launch(device, "Files")
    with pytest.raises(ActionRefused, match="No app named"):
        launch(device, app)
    assert device.observe().package.endswith("files")


def test_an_ambiguous_app_is_refused_with_its_candidates(serve, connect):
    phone = serve(Form(packages=("com.example.form", "com.one.notes", "org.two.notes")))
    with pytest.raises(ActionRefused, match=r"com\.one\.notes, org\.two\.notes"):
        launch(connect(phone), "Notes")
    assert "launch" not in [action.type for action in phone.actions]


def test_a_makers_name_opens_none_of_its_apps(serve, connect):
    phone = serve(Form(packages=("com.example.form", "com.amazon.kindle")))
    with pytest.raises(ActionRefused, match=r"No app named Amazon.*com\.amazon\.kindle"):
        launch(connect(phone), "Amazon")


def test_a_sideways_scroll_never_swipes_a_row_away(phone, device):
    x, y = launch(device, "Mail").scroller_at(540, 900).bounds.centre
    with pytest.raises(ActionRefused, match="sideways"):
        device.act(Action(type="scroll", x=x, y=y, direction="right"))
    assert [action.type for action in phone.actions] == ["launch"]


def test_files_go_both_ways_with_paths_as_data(device, tmp_path):
    data, path = os.urandom(3_000_000), "/sdcard/Download/a b;$(id)'é,1.bin"
    (tmp_path / "out").write_bytes(data)
    device.act(Action(type="push", file=str(tmp_path / "out"), path=path))
    device.act(Action(type="pull", path=path, file=str(tmp_path / "in")))
    assert (tmp_path / "in").read_bytes() == data


@pytest.mark.parametrize(
    ("kind", "file", "path", "reason"),
    [
        ("pull", "mine", "/sdcard/Download/Kevin_CV.pdf", "not overwritten"),
        ("pull", "new", "/sdcard/Download/absent", "no file"),
        ("push", "absent", "/sdcard/Download/a", "cannot be read"),
        ("push", "mine", "/system/a", "does not allow"),
        ("push", "mine", "a", "no full path"),
    ],
)
def test_a_refused_copy_leaves_this_computer_as_it_was(device, tmp_path, kind, file, path, reason):
    (tmp_path / "mine").write_text("kept")
    with pytest.raises(ActionRefused, match=reason):
        device.act(Action(type=kind, file=str(tmp_path / file), path=path))
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("mine", "kept")]


def test_password_fields_are_black_in_screenshots(serve, connect):
    device = connect(serve(Form()))
    screen = write(device, "Password", "hunter2")
    image = Image.open(io.BytesIO(device.screenshot())).convert("L")
    assert image.getpixel(at(screen, "Password").point) == 0
    assert image.getpixel(at(screen, "First").point) == 255


def test_a_secure_screen_has_no_screenshot_and_is_no_lost_phone(phone, device):
    phone.secure = True
    assert device.screenshot() is None
    phone.secure = False
    Image.new("RGB", (1080, 2400)).save(black := io.BytesIO(), "JPEG")
    phone.device.screenshot = black.getvalue
    assert device.screenshot() is None
    assert "Mail" in device.observe().texts
