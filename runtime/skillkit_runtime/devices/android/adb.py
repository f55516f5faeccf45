"""adbutils without its fixed delays and with real time-outs, and the choice of a phone."""

import os
import re
import socket
import subprocess
from contextlib import suppress
from typing import Any

import adbutils
from adbutils import AdbError

from skillkit.errors import NeedsPerson, UsageError

DEFAULT_PORT = 5037
TIMEOUT = 20.0
"""Seconds that a phone may stay silent. A crowded screen can take 15 to dump."""

_CONNECT = "Plug one in with USB debugging on, or pair it and pass --device HOST:PORT."


class _Socket(socket.socket):
    def send(self, data: Any, flags: int = 0) -> int:
        # With a time-out, send may take part of the data, and adbutils does not check.
        self.sendall(data, flags)
        return len(data)


class _Connection(adbutils.AdbConnection):  # type: ignore[misc]
    def _safe_connect(self) -> socket.socket:
        # The original starts an adb daemon whenever a connection fails.
        connection = _Socket(fileno=self._create_socket().detach())
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection

    def close(self) -> None:
        with suppress(OSError):
            self.conn.shutdown(socket.SHUT_WR)
        self.conn.close()


class Server(adbutils.AdbClient):  # type: ignore[misc]
    def __init__(self, port: int | None = None, timeout: float = TIMEOUT) -> None:
        """The server on that loopback port, else the one that the environment names."""
        host = None if port else os.environ.get("ANDROID_ADB_SERVER_HOST", "").strip()
        named = str(port or os.environ.get("ANDROID_ADB_SERVER_PORT", "")).strip()
        if named and not (named.isdecimal() and 0 < int(named) < 65536):
            raise UsageError(f"ANDROID_ADB_SERVER_PORT must be a port number, not {named!r}.")
        super().__init__(host or "127.0.0.1", int(named or DEFAULT_PORT))
        self.timeout = timeout
        self._is_default = not (host or named)

    def make_connection(self, timeout: float | None = None) -> _Connection:
        connection = _Connection(self.host, self.port)
        connection.conn.settimeout(self.timeout)
        return connection

    def phones(self) -> dict[str, str]:
        """Serial to state: `device` when it is ready."""
        try:
            try:
                return self._phones()
            except adbutils.errors.AdbConnectionError:
                if not self._is_default:
                    raise
                self._start()
                return self._phones()
        except (AdbError, OSError, ValueError) as error:
            raise UsageError(
                f"No adb server answers at {self.host}:{self.port}. Run `adb start-server`, "
                "or correct ANDROID_ADB_SERVER_HOST and ANDROID_ADB_SERVER_PORT."
            ) from error

    def choose(self, serial: str | None) -> "Link":
        """The named phone, else ANDROID_SERIAL's, else the only one."""
        serial = serial or os.environ.get("ANDROID_SERIAL", "").strip()
        phones = self.phones()
        if serial not in phones and re.fullmatch(r"\S+:\d+", serial):
            phones = self._reach(serial)
        listed = ", ".join(phones)
        if not serial and not phones:
            raise UsageError(f"No phone is connected. {_CONNECT} To try without one, pass --device demo.")
        if not serial and len(phones) > 1:
            raise UsageError(f"Several phones are connected: {listed}. Choose one with --device SERIAL.")
        serial = serial or listed
        if serial not in phones:
            raise UsageError(
                f"No phone is named {serial}. " + (f"Connected: {listed}." if phones else _CONNECT)
            )
        if phones[serial] != "device":
            failure = NeedsPerson if phones[serial] == "unauthorized" else UsageError
            raise failure(f"The phone {serial} is {advice(phones[serial])}")
        return Link(self, serial)

    def _phones(self) -> dict[str, str]:
        with self.make_connection() as connection:
            connection.send_command("host:devices")
            connection.check_okay()
            return dict(re.findall(r"(.+?)\t(.+)", connection.read_string_block()))

    def _start(self) -> None:
        try:
            command = [adbutils.adb_path(), "-P", str(self.port), "start-server"]
            subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT, check=True
            )
        except (AdbError, OSError, subprocess.SubprocessError) as error:
            raise UsageError(
                "adb could not be started. Install Android's platform-tools and put adb on the PATH, "
                "or name the program in ADBUTILS_ADB_PATH."
            ) from error

    def _reach(self, address: str) -> dict[str, str]:
        with suppress(AdbError, OSError):
            self.connect(address)
        if address not in (phones := self.phones()):
            raise UsageError(
                f"adb could not connect to {address}. Switch on wireless debugging, check the address "
                "that it shows, and pair this computer with `adb pair`."
            )
        return phones


def advice(state: str) -> str:
    """A state other than `device`, and what to do about it."""
    if state == "unauthorized":
        return "unauthorised. Unlock it and accept the question 'Allow USB debugging?'."
    if state.startswith("no permissions"):
        return "closed to your user account. Add a udev rule for it, and join the plugdev group."
    return f"{state}. Plug it in again or run `adb reconnect`, and wait until Android has started."


class Link(adbutils.AdbDevice):  # type: ignore[misc]
    """The way to one phone."""

    def open_transport(self, command: str | None = None, timeout: float | None = None) -> Any:
        if command:
            return super().open_transport(command)
        # Every adb version knows this form, which saves asking for the version on each call.
        connection = self._client.make_connection()
        try:
            connection.send_command(f"host:transport:{self.serial}")
            connection.check_okay()
        except BaseException:
            connection.close()
            raise
        return connection

    def create_connection(self, network: Any, address: int | str) -> Any:
        """Raises AdbError alone, which tells callers that nothing of theirs was sent."""
        try:
            return super().create_connection(network, address)
        except OSError as error:
            raise AdbError(str(error)) from error

    def shell(self, cmdargs: Any, stream: bool = False, **options: Any) -> Any:
        result = super().shell(cmdargs, stream=stream, timeout=None, **options)
        if stream:
            result.conn.settimeout(None)
        return result
