import json
import signal
import subprocess

from typer.testing import CliRunner

from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.interfaces.cli import app
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.virtual.phone import Handset
from tests.android.helpers import compose, tap
from tests.command import SKILLKIT, skillkit, skillkit_json


def doctor(*options):
    result = CliRunner().invoke(app, ["doctor", "--json", *options])
    return result.exit_code, {found["check"]: found for found in json.loads(result.stdout)["checks"]}


def test_phone_serves_until_interrupted_and_prints_changes(monkeypatch):
    with subprocess.Popen([SKILLKIT, "phone", "--json"], stdout=subprocess.PIPE, text=True) as served:
        try:
            for name, value in json.loads(served.stdout.readline())["environment"].items():
                monkeypatch.setenv(name, value)
            with AndroidDevice(attended=False) as device:
                compose(device)
                tap(device, "Send")
            assert "ann@example.com" in json.loads(served.stdout.readline())["change"]
        finally:
            served.send_signal(signal.SIGINT)
        assert (served.stdout.read(), served.wait(20)) == ("", 0)


def test_devices_lists_each_state(serve):
    serve(serial="one").attached.append(Handset(DemoPhone(), serial="two", state="unauthorized"))
    assert [(found["serial"], found["ready"]) for found in skillkit_json("devices")] == [
        ("one", True),
        ("two", False),
    ]
    assert "Allow USB debugging" in CliRunner().invoke(app, ["devices"]).stdout


def test_pin_is_stored_under_the_hardware_serial_and_forgotten(serve, memory_keyring):
    serve(hardware_serial="R5CT", pin="480913", locked=True)
    stored = CliRunner().invoke(app, ["pin"], input="480913\r\n")
    assert (stored.exit_code, "480913" in stored.output) == (0, False)
    assert memory_keyring == {("skillkit-pin", "R5CT"): "480913"}
    CliRunner().invoke(app, ["pin", "--forget"])
    assert not memory_keyring


def test_pin_fails_clearly_without_input_or_a_keyring(phone):
    assert skillkit("pin").returncode == 3
    result = skillkit("pin", stdin="480913\n")
    assert (result.returncode, "keyring" in result.stderr) == (2, True)


def test_doctor_says_what_to_mend(serve, monkeypatch):
    serve(state="unauthorized")
    monkeypatch.setenv("SKILLKIT_MODEL", "anthropic/claude-sonnet-4-5")
    monkeypatch.setenv("PATH", "")
    code, found = doctor()
    assert code == 1
    assert "Install git" in found["git"]["detail"]
    assert "ANTHROPIC_API_KEY" in found["model"]["detail"]
    assert "Allow USB debugging" in found["phone"]["detail"]


def test_the_self_test_touches_nothing_and_shows_no_content(phone):
    texts = phone.device.observe().texts
    code, found = doctor("--device", phone.serial)
    assert (code, phone.actions, phone.servers) == (0, [], 0)
    checks = ("state folder", "screen tree", "screenshot", "input", "phone state", "apps", "touches")
    assert [found[check]["status"] for check in checks] == ["ok"] * len(checks)
    assert not [text for text in [*texts, phone.serial] if text in json.dumps(found)]


def test_the_self_test_finds_a_phone_that_refuses_input_and_is_not_misled_by_a_secure_screen(serve):
    code, found = doctor("--device", serve(refuses_input=True, secure=True).serial)
    assert (code, found["screenshot"]["status"], found["apps"]["status"]) == (1, "absent", "ok")
    assert "Security settings" in found["input"]["detail"]


def test_a_self_test_that_cannot_connect_names_no_phone(serve, connect):
    phone = serve(serial="192.0.2.7:5555", hardware_serial="R5CT")
    connect(phone)
    for asked, advice in ((phone.serial, "Another run"), ("R58M", "No phone is named")):
        code, found = doctor("--device", asked)
        assert (code, advice in found["connection"]["detail"]) == (1, True)
        assert not [name for name in ("192.0.2.7", "R5CT", "R58M") if name in json.dumps(found)]
