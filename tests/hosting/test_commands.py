"""start, screen, act and finish, each a process of its own."""

import os
import pty
import signal
import socket
import stat
import struct
import subprocess
import time
from contextlib import chdir
from pathlib import Path

import pytest

from skillkit.storage import home
from skillkit_runtime.agent.safety import journal
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.virtual.phone import VirtualPhone
from tests.command import SKILLKIT, skillkit, skillkit_json
from tests.hosting.host import EMAIL, SEND, WRITE_EMAIL, move


@pytest.fixture(autouse=True)
def no_session_left(isolated):
    yield
    if (home("session") / "socket").exists():
        skillkit("finish", "--failure", "The test is over.")


def words(view, *step):
    chosen = move(view, *step)
    element = [str(chosen["on"]), "--screen", str(chosen["screen"])] if chosen["on"] else []
    return ["act", chosen["do"], *element, "--text", chosen["text"]]


def write_email(*flags):
    view = skillkit_json("start", EMAIL, *flags)
    for step in WRITE_EMAIL:
        view = skillkit_json(*words(view, *step))
    return view


def session_process():
    with chdir(home("session")), socket.socket(socket.AF_UNIX) as connection:
        connection.connect("socket")
        return struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]


def test_without_a_terminal_it_stops_and_the_user_answers_in_theirs(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLKIT_HOME", str(tmp_path / ("long" * 30)))
    send = words(write_email("--device", "demo"), *SEND)
    assert stat.S_IMODE((home("session") / "socket").stat().st_mode) == 0o600
    assert "ann@example.com" in skillkit_json(*send, code=3)["error"]
    assert "session is open" in skillkit_json("start", EMAIL, "--device", "demo", code=2)["error"]

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"yes\n")
    answered = subprocess.run([SKILLKIT, *send], stdin=terminal, capture_output=True, text=True, timeout=60)
    os.close(keyboard), os.close(terminal)
    assert "cannot be undone" in answered.stderr and "Message sent" in answered.stdout

    skillkit_json("screen", "--picture", "now.jpg")
    assert Path("now.jpg").read_bytes().startswith(b"\xff\xd8")
    taught = skillkit_json("finish", "--evidence", "Message sent")
    assert len(taught["commits"]) == len(taught["changes"]) == 1
    assert "No session is open" in skillkit_json("screen", code=2)["error"]


def test_a_killed_session_frees_the_phone_and_leaves_its_send_in_the_journal(monkeypatch):
    with VirtualPhone(DemoPhone()) as phone:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(phone.port))
        skillkit_json(*words(write_email("--yes"), *SEND))
        os.kill(session_process(), signal.SIGKILL)

        assert "Message sent" in skillkit_json("start", EMAIL, "--idle-seconds", "0.2")["text"]
        assert ["Send" in entry.action for entry in journal.unresolved()] == [True]
        deadline = time.monotonic() + 30
        while (home("session") / "socket").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
    idle, killed = skillkit_json("runs")
    assert (idle["status"], killed["status"]) == ("stopped", "unfinished")
    assert "nothing came" in idle["reason"]
