"""The virtual phone as other tools see it."""

import io
import os
import shutil
import socket
import subprocess
import time
from importlib.resources import files

import pytest
import uiautomator2
from adbutils import AdbClient
from PIL import Image

from skillkit.errors import UsageError
from skillkit.ui.screen import Screen
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.virtual.phone import Latency, VirtualPhone
from tests.android.helpers import at, compose, launch, tap


@pytest.fixture
def adb(phone, tmp_path):
    def run(*words):
        command = [shutil.which("adb") or files("adbutils.binaries") / "adb", "-P", str(phone.port), *words]
        environment = os.environ | {"HOME": str(tmp_path)}
        return subprocess.run(
            command, capture_output=True, stdin=subprocess.DEVNULL, env=environment, timeout=30
        )

    return run


def test_the_stock_client_sends_an_email(phone, stack):
    d = uiautomator2.connect(AdbClient("127.0.0.1", phone.port).device(phone.serial))
    stack.callback(d.stop_uiautomator, wait=False)
    assert d.screenshot().size == d.window_size() == (1080, 2400)
    d.app_start("org.skillkit.demo.mail", wait=True)
    assert d.app_current()["package"] == d.info["currentPackageName"] == "org.skillkit.demo.mail"
    top = d.dump_hierarchy()
    d.swipe(500, 1800, 500, 600)
    assert Screen.from_xml(d.dump_hierarchy()).state != Screen.from_xml(top).state
    d.click(*at(Screen.from_xml(top), "Compose").point)
    fields = d(className="android.widget.EditText")
    assert (fields.count, d(text="Absent").exists()) == (3, False)
    fields[0].set_text("ann@example.com")
    d(resourceIdMatches=".*subject").click()
    d.send_keys("Grüße ")
    d.send_keys("😀")
    assert fields[1].get_text() == "Grüße 😀"
    assert "Grüße .." in d.dump_hierarchy()
    d.xpath("Send").click()
    d.press("home")
    assert d(text="Clock").exists()
    [change] = phone.device.changes()
    assert "ann@example.com" in change
    assert "Grüße 😀" in change
    assert not phone.scratch_files


def test_the_real_adb_command_works(phone, adb, tmp_path):
    assert f"{phone.serial}\tdevice" in adb("devices").stdout.decode()
    assert adb("shell", "wm size && echo 'a;b' | grep a").stdout == b"Physical size: 1080x2400\na;b\n"
    assert Image.open(io.BytesIO(adb("exec-out", "screencap", "-p").stdout)).size == (1080, 2400)
    x, y = at(Screen.from_xml(adb("exec-out", "uiautomator", "dump", "/dev/tty").stdout), "Files").point
    adb("-s", phone.serial, "shell", "input", "tap", str(x), str(y))
    assert phone.device.observe().package.endswith("files")
    (tmp_path / "note.txt").write_bytes(data := os.urandom(200_000))
    assert adb("push", tmp_path / "note.txt", "/sdcard/Download/").returncode == 0
    assert adb("pull", "/sdcard/Download/note.txt", tmp_path / "back").returncode == 0
    assert (tmp_path / "back").read_bytes() == data
    assert adb("pull", "/sdcard/Download/absent", tmp_path / "absent").returncode == 1


def test_no_line_reaches_this_computer(adb, tmp_path):
    (tmp_path / "private").write_text("secret")
    result = adb("shell", f"cat {tmp_path}/private; echo $(touch {tmp_path}/made) >{tmp_path}/made; touch x")
    assert (result.returncode, b"secret" in result.stdout) == (127, False)
    assert not (tmp_path / "made").exists()


def test_nonsense_ends_only_its_own_connection(phone, device):
    with socket.create_connection(("127.0.0.1", phone.port)) as connection:
        connection.sendall(b"what")
        assert connection.recv(9) == b""
    assert device.observe().elements


def test_a_port_in_use_is_a_clear_error(phone):
    with pytest.raises(UsageError, match="Choose another"), VirtualPhone(DemoPhone(), port=phone.port):
        pass


def test_windows_come_in_no_fixed_order(phone):
    assert len({phone.dump() for _ in range(10)}) > 1


def test_a_transition_shows_the_old_screen_then_a_moving_one(phone, device, monkeypatch):
    inbox = launch(device, "Mail")
    phone.latency = Latency(transition=1000)
    assert tap(device, "Compose").state == inbox.state
    final, clock = phone.device.observe(), time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: clock() + 700)
    moving = device.observe()
    assert at(moving, "To").x > at(final, "To").x
    monkeypatch.setattr(time, "monotonic", lambda: clock() + 1001)
    assert (device.observe().state, phone.transitions) == (final.state, 1)


def test_a_tap_during_a_transition_lands_on_the_new_screen(phone, device):
    compose(device)
    launch(device, "Files")
    phone.latency = Latency(launch=1000)
    assert "Send" not in launch(device, "Mail").texts
    device.act(at(phone.device.observe(), "Send"))
    assert len(phone.device.changes()) == 1
