"""The process that keeps a session between commands. Its standard input is a socket to `skillkit start`."""

import signal
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, closing, contextmanager, suppress
from operator import methodcaller
from pathlib import Path

from filelock import FileLock, Timeout

from skillkit.errors import NeedsPerson, SkillkitError, UsageError
from skillkit_runtime.interfaces.host.channel import SOCKET, Channel, Message, folder
from skillkit_runtime.interfaces.host.desk import Desk, Options, Relay, Reply

_HANDOVER_SECONDS = 1  # The previous session lets go just after its last reply.


@contextmanager
def _listening() -> Iterator[socket.socket]:
    try:
        lock = FileLock(folder() / "lock").acquire(_HANDOVER_SECONDS)
    except Timeout:
        raise UsageError("A session is open. End it with `skillkit finish` first.") from None
    with lock, socket.socket(socket.AF_UNIX) as listener:
        with chdir(folder()):
            Path(SOCKET).unlink(missing_ok=True)
            listener.bind(SOCKET)
            Path(SOCKET).chmod(0o600)
        listener.listen()
        try:
            yield listener
        finally:
            (folder() / SOCKET).unlink(missing_ok=True)


class _Server:
    def __init__(self, starter: Channel, opening: Message) -> None:
        self._channel, self._opening = starter, opening
        self._options = Options.model_validate(opening["options"])
        self._desk = Desk(self._options, Relay(self._ask, opening["attended"]))

    def serve(self, listener: socket.socket) -> None:
        idle, reason = self._options.idle_seconds, "its process was stopped."
        listener.settimeout(idle)
        try:
            self._answer(self._opening)
            while self._desk.busy:
                connection, _ = listener.accept()
                connection.settimeout(idle)
                self._channel = Channel(connection)
                self._answer(self._channel.receive())
        except TimeoutError:
            reason = f"nothing came for {idle:g} seconds."
        finally:
            self._desk.close(reason)

    def _answer(self, request: Message) -> None:
        with closing(self._channel):
            if request:
                self._desk.answer(
                    methodcaller(request["command"], **request["arguments"]),
                    lambda reply: self._channel.send(reply.model_dump(mode="json")),
                )

    def _ask(self, question: str, options: Sequence[str]) -> str:
        self._channel.send({"question": question, "options": options})
        reply = self._channel.receive()
        if "answer" not in reply:
            raise NeedsPerson(reply.get("stop", f"No answer came: {question}"))
        return str(reply["answer"])


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    starter = Channel(socket.fromfd(sys.stdin.fileno(), socket.AF_UNIX, socket.SOCK_STREAM))
    try:
        with suppress(KeyboardInterrupt), _listening() as listener:
            _Server(starter, starter.receive()).serve(listener)
    except SkillkitError as error:
        starter.send(Reply.of(error).model_dump(mode="json"))


if __name__ == "__main__":
    main()
