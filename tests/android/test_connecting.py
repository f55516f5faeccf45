import socket
import time

import pytest

from skillkit.errors import NeedsPerson, UsageError
from skillkit.storage import home
from skillkit_runtime.devices.android import adb, lockscreen
from skillkit_runtime.devices.android.lockscreen import store_pin
from skillkit_runtime.interfaces.connect import open_device
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.virtual.phone import Handset
from tests.android.helpers import launch, tap

PIN = "480913"


def name_of(device=None, attended=False):
    with open_device(device, attended=attended) as connection:
        return connection.device.name


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize(
    ("options", "error", "advice"),
    [
        ({"state": "unauthorized"}, NeedsPerson, "Allow USB debugging"),
        ({"state": "offline"}, UsageError, "adb reconnect"),
        ({"state": "no permissions (missing udev rules?)"}, UsageError, "udev"),
        ({"automation_taken": True}, UsageError, "Another tool"),
        ({"pin": PIN, "locked": True}, NeedsPerson, "skillkit pin"),
        ({"in_call": True}, NeedsPerson, "in a call"),
    ],
)
def test_a_phone_that_is_not_ready_says_what_to_do(serve, options, error, advice):
    phone = serve(**options)
    with pytest.raises(error, match=advice):
        name_of()
    assert (phone.servers, phone.actions) == (0, [])


def test_no_phone_never_means_the_demo_phone(phone):
    phone.attached.clear()
    with pytest.raises(UsageError, match="No phone is connected"):
        name_of()


def test_of_two_phones_one_must_be_named(serve, monkeypatch):
    serve(serial="first").attached.append(Handset(DemoPhone(), serial="second"))
    with pytest.raises(UsageError, match="first, second"):
        name_of()
    with pytest.raises(UsageError, match="No phone is named third"):
        name_of("third")
    monkeypatch.setenv("ANDROID_SERIAL", "second")
    assert (name_of(), name_of("first")) == ("second", "first")


def test_usb_and_wifi_are_one_phone_that_takes_one_run_at_a_time(serve):
    phone = serve(serial="R5CT")
    phone.attached.append(Handset(phone.device, serial="phone.invalid:5555", hardware_serial="R5CT"))
    with open_device("R5CT", attended=True), pytest.raises(UsageError, match="Another run"):
        name_of("phone.invalid:5555")
    assert name_of("phone.invalid:5555") == "R5CT"
    with pytest.raises(UsageError, match="adb pair"):
        name_of("other.invalid:5555")


def test_a_named_server_that_is_down_is_not_replaced(monkeypatch, closed_port):
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(closed_port))
    with pytest.raises(UsageError, match=f"No adb server answers at 127.0.0.1:{closed_port}"):
        name_of()
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", "five")
    with pytest.raises(UsageError, match="port number"):
        name_of()


def test_a_missing_adb_says_how_to_get_one(monkeypatch, closed_port, tmp_path):
    monkeypatch.delenv("ANDROID_ADB_SERVER_PORT", raising=False)
    monkeypatch.setattr(adb, "DEFAULT_PORT", closed_port)
    monkeypatch.setenv("ADBUTILS_ADB_PATH", str(tmp_path / "absent"))
    with pytest.raises(UsageError, match="platform-tools"):
        name_of()


def test_demo_phones_are_separate_and_ignore_the_environment(monkeypatch, closed_port):
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(closed_port))
    monkeypatch.setenv("ANDROID_SERIAL", "other")
    with open_device("demo", attended=False) as one, open_device("demo", attended=False) as two:
        launch(one.device, "Mail")
        assert one.device.name == two.device.name == "demo"
        assert one.demo.observe().package != two.demo.observe().package


@pytest.mark.parametrize("pin", [None, "", PIN])
def test_a_sleeping_phone_is_woken_unlocked_and_locked_again(serve, memory_keyring, pin):
    phone = serve(serial="mine", awake=False, pin=pin, locked=pin is not None)
    store_pin("mine", PIN)
    with open_device(None, attended=False) as connection:
        assert "Mail" in connection.device.observe().texts
    assert (phone.awake, phone.locked, phone.actions) == (False, pin is not None, [])
    assert not [file for file in home().rglob("*") if file.is_file() and PIN.encode() in file.read_bytes()]


def test_a_wrong_pin_is_tried_once_over_all_runs(serve, memory_keyring, monkeypatch):
    monkeypatch.setattr(lockscreen, "PATIENCE", 0.3)
    monkeypatch.setattr(lockscreen, "_CONFIRMS_ITSELF_WITHIN", 0)
    phone = serve(serial="mine", pin=PIN, locked=True)
    store_pin("mine", "1111")
    for _ in range(2):
        with pytest.raises(NeedsPerson, match="not tried again"):
            name_of()
    assert phone.wrong_pins == 1
    store_pin("mine", PIN)
    assert name_of() == "mine"


def test_a_lit_phone_is_left_lit(phone):
    assert name_of() == name_of()
    assert phone.awake


def test_a_recent_touch_stops_only_an_unattended_run(phone):
    phone.last_touch = time.monotonic() - 3
    with pytest.raises(NeedsPerson, match="Someone is using"):
        name_of()
    assert name_of(attended=True) == phone.serial
    phone.last_touch -= 60
    assert name_of() == phone.serial


def test_the_last_runs_own_taps_are_not_taken_for_a_person(phone):
    phone.after(lambda step: True, lambda: setattr(phone, "last_touch", time.monotonic()))
    with open_device(None, attended=False) as connection:
        tap(connection.device, "Mail")
    assert phone.last_touch
    assert name_of() == phone.serial
