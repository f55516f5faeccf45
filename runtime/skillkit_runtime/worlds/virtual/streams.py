"""One client's connection, once it has chosen a phone: a shell, file transfer or the HTTP of uiautomator2."""

import json
import re
import socket
import struct
from contextlib import suppress

from skillkit_runtime.worlds.virtual.commands import Commands
from skillkit_runtime.worlds.virtual.faults import NoReply
from skillkit_runtime.worlds.virtual.handset import Handset
from skillkit_runtime.worlds.virtual.rpc import Methods
from skillkit_runtime.worlds.virtual.shell import run_line
from skillkit_runtime.worlds.virtual.storage import serve_sync

_STDOUT, _EXIT = 1, 3
_TAKEN = b"java.lang.IllegalStateException: UiAutomationService already registered!\n"


class Stream:
    def __init__(self, connection: socket.socket) -> None:
        self.source = connection.makefile("rb")
        self.send = connection.sendall

    def request(self) -> str:
        return self.source.read(int(self.source.read(4), 16)).decode(errors="replace")

    def reply(self, text: str, status: bytes = b"OKAY") -> None:
        self.send(b"%s%04x%s" % (status, len(text.encode()), text.encode()))

    def wait_for_close(self) -> None:
        with suppress(OSError):
            while self.source.read1():
                pass


def serve_phone(stream: Stream, phone: Handset, methods: Methods) -> None:
    service, _, argument = stream.request().partition(":")
    kind, *options = service.split(",")
    try:
        if kind in ("shell", "exec"):
            _shell(stream, phone, argument, framed="v2" in options)
        elif kind == "sync":
            stream.send(b"OKAY")
            serve_sync(phone, stream.source, stream.send)
        elif (kind, argument) == ("tcp", "9008") and phone.servers and not phone.automation_taken:
            stream.send(b"OKAY")
            _http(stream, methods)
        else:
            stream.reply("closed", b"FAIL")
    except NoReply as fault:
        if fault.failure == "stall":
            stream.wait_for_close()
        elif fault.failure == "500" and kind == "tcp":
            stream.send(_response("500 Internal Server Error", b""))
        elif fault.failure == "truncate" and kind == "tcp":
            stream.send(_response("200 OK", b'{"jsonrpc": "2.0", "id": 1, "result": true}')[:-8])


def _shell(stream: Stream, phone: Handset, line: str, *, framed: bool) -> None:
    def write(data: bytes, channel: int = _STDOUT) -> None:
        for start in range(0, len(data), 4096):
            chunk = data[start : start + 4096]
            stream.send(struct.pack("<BI", channel, len(chunk)) + chunk if framed else chunk)

    def write_events(data: bytes) -> None:
        with suppress(OSError):
            write(data)

    if "com.wetest.uia2.Main" in line:
        return _automation_server(stream, phone)
    if re.fullmatch(r"getevent( -[lt]+)*", line):
        with phone.busy:
            stream.send(b"OKAY")
            phone.event_listeners.append(write_events)
        stream.wait_for_close()
        return phone.event_listeners.remove(write_events)
    stream.send(b"OKAY")
    phone.called("shell")
    output, status = run_line(
        Commands(phone), line or "echo 'Give a command: this shell is not interactive.'"
    )
    write(output)
    return write(bytes([status]) if framed else b"", _EXIT)


def _automation_server(stream: Stream, phone: Handset) -> None:
    """Runs for as long as the stream that started it is open."""
    if phone.automation_taken:
        return stream.send(b"OKAY" + _TAKEN)
    with phone.busy:
        phone.servers += 1
    try:
        stream.send(b"OKAY")
        return stream.wait_for_close()
    finally:
        with phone.busy:
            phone.servers -= 1


def _response(status: str, body: bytes) -> bytes:
    return f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n".encode() + body


def _http(stream: Stream, methods: Methods) -> None:
    first, length = stream.source.readline(), 0
    while header := stream.source.readline().strip().lower():
        if header.startswith(b"content-length:"):
            length = int(header.partition(b":")[2])
    if first.startswith(b"GET /ping "):
        stream.send(_response("200 OK", b"pong"))
    elif first.startswith(b"POST /jsonrpc/0 "):
        stream.send(_response("200 OK", json.dumps(methods(json.loads(stream.source.read(length)))).encode()))
    else:
        stream.send(_response("404 Not Found", b""))
