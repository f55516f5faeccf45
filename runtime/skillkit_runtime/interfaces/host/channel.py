"""How a command talks to the session's process: a line of JSON a message, over an owner-only socket."""

import json
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from skillkit.errors import NeedsPerson, SkillkitError, UsageError
from skillkit.storage import home

Message = dict[str, Any]
Ask = Callable[[str, Sequence[str]], str]

SOCKET = "socket"
"""Used from inside `folder()`, since a socket's whole path may have only about a hundred bytes."""


def folder() -> Path:
    return home("session")


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._lines = connection, connection.makefile("rb")

    def send(self, message: Message) -> bool:
        """False if the peer has gone, which also shows at the next `receive`."""
        with suppress(OSError):
            self._connection.sendall(json.dumps(message).encode() + b"\n")
            return True
        return False

    def receive(self) -> Message:
        """Empty if the peer has gone, or is silent for too long."""
        try:
            return dict(json.loads(self._lines.readline()))
        except (OSError, ValueError):
            return {}

    def close(self) -> None:
        self._lines.close()
        self._connection.close()

    def request(self, message: Message, ask: Ask) -> Message:
        """The reply, after the questions that came before it."""
        self.send(message)
        while "question" in (reply := self.receive()):
            try:
                self.send({"answer": ask(reply["question"], reply["options"])})
            except NeedsPerson as stop:
                self.send({"stop": str(stop)})
        if not reply:
            raise SkillkitError(
                f"The session ended without an answer; see {folder() / 'log'}. "
                "`skillkit resolve` lists the actions whose outcome is unknown."
            )
        return reply


def to_new_session() -> Channel:
    ours, theirs = socket.socketpair()
    with theirs, (folder() / "log").open("ab") as log:
        command = [sys.executable, "-P", "-m", f"{__package__}.background"]
        subprocess.Popen(command, stdin=theirs.fileno(), stdout=log, stderr=log, start_new_session=True)
    return Channel(ours)


def to_open_session() -> Channel:
    connection = socket.socket(socket.AF_UNIX)
    try:
        with chdir(folder()):
            connection.connect(SOCKET)
    except (FileNotFoundError, ConnectionRefusedError) as error:
        connection.close()
        raise UsageError(
            "No session is open. Begin with `skillkit start`. `skillkit runs` shows how the last one ended."
        ) from error
    return Channel(connection)
