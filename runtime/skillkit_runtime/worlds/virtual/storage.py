"""The phone's files, and adb's sync protocol for them. The device keeps what it accepts by `push`."""

import stat
import struct
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from skillkit.ui.action import Action
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.worlds.virtual.handset import Handset

SCRATCH = "/data/local/tmp"
_FOLDERS = {
    SCRATCH,
    "/sdcard",
    *(f"/sdcard/{name}" for name in ("Download", "Documents", "Pictures", "DCIM")),
}
_CHUNK = 64 * 1024


def read_file(phone: Handset, path: str) -> bytes | None:
    if path in phone.scratch_files or path.startswith(SCRATCH):
        return phone.scratch_files.get(path)
    with tempfile.TemporaryDirectory() as folder, phone.busy:
        copy = Path(folder, "file")
        try:
            phone.device.act(Action(type="pull", path=path, file=str(copy)))
        except ActionRefused:
            return None
        return copy.read_bytes() if copy.exists() else None


def _write_file(phone: Handset, path: str, data: bytes) -> None:
    if path.startswith(SCRATCH):
        phone.scratch_files[path] = data
        return
    phone.scratch_files.pop(path, None)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "file")
        copy.write_bytes(data)
        phone.perform(Action(type="push", path=path, file=str(copy)))


def _packet(kind: bytes, data: bytes = b"") -> bytes:
    return kind + struct.pack("<I", len(data)) + data


def _stat(phone: Handset, path: str) -> bytes:
    if path.rstrip("/") in _FOLDERS:
        return b"STAT" + struct.pack("<III", stat.S_IFDIR | 0o771, 4096, 1)
    data = read_file(phone, path)
    return b"STAT" + struct.pack(
        "<III", *((0, 0, 0) if data is None else (stat.S_IFREG | 0o660, len(data), 1))
    )


def _receive(phone: Handset, path: str, source: BinaryIO) -> bytes:
    data = bytearray()
    while (header := struct.unpack("<4sI", source.read(8)))[0] == b"DATA":
        data += source.read(header[1])
    try:
        _write_file(phone, path, bytes(data))
    except ActionRefused as error:
        return _packet(b"FAIL", str(error).encode())
    return _packet(b"OKAY")


def _contents(phone: Handset, path: str) -> bytes:
    if (data := read_file(phone, path)) is None:
        return _packet(b"FAIL", b"No such file or directory")
    chunks = (_packet(b"DATA", data[start : start + _CHUNK]) for start in range(0, len(data), _CHUNK))
    return b"".join(chunks) + _packet(b"DONE")


def serve_sync(phone: Handset, source: BinaryIO, send: Callable[[bytes], None]) -> None:
    while len(header := source.read(8)) == 8:
        kind, length = struct.unpack("<4sI", header)
        path = source.read(length).decode(errors="replace")
        match kind:
            case b"STAT":
                send(_stat(phone, path))
            case b"SEND":
                send(_receive(phone, path.rpartition(",")[0], source))
            case b"RECV":
                send(_contents(phone, path))
            case b"LIST":
                send(b"DONE" + bytes(16))
            case _:
                return
