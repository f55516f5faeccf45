"""An adb server on the loopback interface."""

import re
import socket
import struct
import threading
from contextlib import suppress
from functools import cache

from skillkit.errors import UsageError
from skillkit_runtime.devices.base import DeviceLost
from skillkit_runtime.worlds.virtual.handset import Handset
from skillkit_runtime.worlds.virtual.rpc import Methods
from skillkit_runtime.worlds.virtual.streams import Stream, serve_phone

_VERSION = "0029"  # The adb command replaces a server that has another version than its own.
_TRANSPORT = re.compile(r"host:(tport|transport)(?:[:-](?:any|usb|local)|(?::serial)?:(.+))")
_QUESTION = re.compile(r"host(?:-serial:(.+))?:(features|get-state|get-serialno|wait-for-[\w-]+)")


class Refusal(Exception):
    """Sent to the client as FAIL."""


class AdbServer:
    def __init__(self, phones: list[Handset], port: int = 0) -> None:
        self.phones = phones
        try:
            self._listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise UsageError(f"Port {port} cannot be used: {error.strerror}. Choose another.") from error
        self.port: int = self._listener.getsockname()[1]
        self._open = {self._listener}
        self._methods = cache(Methods)
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                self._open.add(connection)
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        stream = Stream(connection)
        # A client that leaves or sends nonsense ends its own connection only.
        with connection, stream.source, suppress(OSError, ValueError, struct.error, DeviceLost):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                self._answer(stream, stream.request())
            except Refusal as refusal:
                stream.reply(str(refusal), b"FAIL")
            # Closing with unread input would reset the connection and lose the reply.
            connection.shutdown(socket.SHUT_WR)
            stream.wait_for_close()
        self._open.discard(connection)

    def _answer(self, stream: Stream, request: str) -> None:
        if transport := _TRANSPORT.fullmatch(request):
            phone = self._phone(transport[2])
            stream.send(b"OKAY" + (struct.pack("<Q", 1) if transport[1] == "tport" else b""))
            serve_phone(stream, phone, self._methods(phone))
        elif question := _QUESTION.fullmatch(request):
            phone = self._phone(question[1])
            answers = {"features": "shell_v2,cmd", "get-state": phone.state, "get-serialno": phone.serial}
            stream.reply(answers[question[2]]) if question[2] in answers else stream.send(b"OKAYOKAY")
        elif request in ("host:devices", "host:devices-l"):
            stream.reply("".join(f"{phone.serial}\t{phone.state}\n" for phone in self.phones))
        elif request == "host:version":
            stream.reply(_VERSION)
        elif request.startswith("host:connect:"):
            stream.reply("failed to connect: a virtual phone's server reaches no network")
        else:
            raise Refusal("unknown host service")

    def _phone(self, serial: str | None) -> Handset:
        found = [phone for phone in self.phones if serial in (None, phone.serial)]
        if not found:
            raise Refusal(f"device '{serial}' not found" if serial else "no devices/emulators found")
        if len(found) > 1:
            raise Refusal("more than one device/emulator")
        if found[0].state != "device":
            raise Refusal(f"device {found[0].state}")
        return found[0]
