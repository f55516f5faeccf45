"""The uiautomator2 server on the phone. Reads may be tried again; an action is sent once."""

import atexit
import logging
import shlex
import time
from collections.abc import Callable, Iterator
from http.client import HTTPException
from typing import Any, TypeVar

from adbutils import AdbError, AdbTimeout
from uiautomator2 import core, exceptions

from skillkit.errors import SkillkitError, UsageError
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.android.adb import Link
from skillkit_runtime.devices.base import ActionRefused, DeviceLost

Result = TypeVar("Result")

FAILURES = (AdbError, OSError, EOFError, ValueError, HTTPException, exceptions.BaseException)
PATIENCE = 3.0
_DEPTH = 200  # The default of 50 silently drops the deeper nodes of web and React Native views.
_START_SECONDS = 30
_UNREACHABLE = "The phone could not be reached, so nothing was sent. Check its cable or Wi-Fi."
_TAKEN = b"already registered"
_END = "skillkit-end"

# Its debug messages hold every request, typed passwords included.
logging.getLogger(core.__name__).setLevel(logging.INFO)


def polls(seconds: float) -> Iterator[None]:
    """Turns of a loop that waits for something: quick ones first."""
    deadline, pause = time.monotonic() + seconds, 0.002
    while time.monotonic() < deadline:
        yield
        time.sleep(pause)
        pause = min(pause * 2, 0.05)


class _Taken(UsageError):
    """Android serves one automation client at a time."""


class _Process(core.BasicUiautomatorServer):  # type: ignore[misc]
    """Ends with the shell stream that started it, so a kill of this program stops it too."""

    def _wait_ready(self) -> None:
        for _ in polls(_START_SECONDS):
            if self._process.pool() is not None or _TAKEN in self._process.output:
                break
            if self._check_alive():
                return
        self._process.kill()
        if _TAKEN in self._process.output:
            raise _Taken(
                "Another tool holds the phone's automation service. Stop Appium, Maestro, "
                "`uiautomator` or the layout inspector, or restart the phone."
            )
        raise UsageError("uiautomator2 did not start on the phone. Restart the phone and try again.")


class Service:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.latest: Screen | None = None
        """The last dump, unless an action has followed it."""
        self._process: _Process | None = None

    def start(self) -> None:
        self._process = self.retrying(lambda: _Process(self.link))

    def stop(self) -> None:
        if self._process:
            atexit.unregister(self._process.stop_uiautomator)
            self._process.stop_uiautomator(wait=False)
            self._process = None

    def dump(self) -> Screen:
        def once() -> Screen:
            try:
                return Screen.from_xml(self._call("dumpWindowHierarchy", False, _DEPTH) or "")
            except UsageError as error:
                raise ValueError from error

        self.latest = self.retrying(once)
        return self.latest

    def until(self, wanted: Callable[[Screen], object], seconds: float = PATIENCE) -> Screen:
        """The first screen that is wanted, else the last one seen."""
        for _ in polls(seconds):
            if wanted(screen := self.dump()):
                return screen
        return self.dump()

    def at_rest(self) -> Screen:
        """The first screen that is seen twice running."""
        states = [""]

        def still(screen: Screen) -> bool:
            states.append(screen.state)
            return states[-1] == states[-2]

        return self.until(still)

    def read(self, method: str, *params: object) -> Any:
        return self.retrying(lambda: self._call(method, *params))

    def ask(self, line: str) -> str:
        """The output of a shell line that changes nothing."""

        def once() -> str:
            # A connection that is cut looks like the end of the output.
            output = str(self.link.shell(f"{line}; echo {_END}"))
            if not output.endswith(_END):
                raise EOFError
            return output.removesuffix(_END).rstrip()

        return self.retrying(once)

    def send(self, method: str, *params: object) -> None:
        """Send an action once. The library's errors quote the request, so none is chained or shown."""
        self.latest = None
        try:
            done = self._call(method, *params)
        except DeviceLost as error:  # Met while the server was started again, before anything was sent.
            raise ActionRefused(f"Nothing was sent. {error}") from None
        except FAILURES as error:
            raise _outcome(error) from None
        if done is False:
            raise DeviceLost("The phone did not confirm the action, which may or may not have happened.")

    def run(self, *words: str) -> str:
        """Send a shell command that acts, once. The words stay data."""
        self.latest = None
        try:
            connection = self.link.open_transport()
        except FAILURES:
            raise ActionRefused(_UNREACHABLE) from None
        try:
            with connection:
                connection.send_command(f"shell:{shlex.join(words)}")
                connection.check_okay()
                return str(connection.read_until_close())
        except FAILURES as error:
            raise _outcome(error) from None

    def _call(self, method: str, *params: object) -> Any:
        try:
            return core._jsonrpc_call(self.link, core.DEFAULT_SERVER_PORT, method, params, 0, False)
        except exceptions.HTTPError as error:
            if _timed_out(error) or not (_never_sent(error) and self._revive()):
                raise
        return core._jsonrpc_call(self.link, core.DEFAULT_SERVER_PORT, method, params, 0, False)

    def _revive(self) -> bool:
        if self._process is None:
            return False
        try:
            self._process.stop_uiautomator(wait=False)
            self._process.start_uiautomator()
        except _Taken as taken:
            raise DeviceLost(str(taken)) from None
        except (*FAILURES, UsageError):
            return False
        return True

    def retrying(self, read: Callable[[], Result]) -> Result:
        for pause in (0.0, 0.05, 0.3):
            time.sleep(pause)
            try:
                return read()
            except FAILURES as error:
                cause = type(error).__name__
                if _timed_out(error):
                    break
                if isinstance(error, exceptions.UiAutomationNotConnectedError):
                    self._revive()
        raise DeviceLost(f"The phone stopped answering ({cause}). Check its cable or Wi-Fi.")


def _timed_out(error: BaseException) -> bool:
    return isinstance(error.__cause__ or error, TimeoutError | AdbTimeout)


def _never_sent(error: BaseException) -> bool:
    return isinstance(error, exceptions.HTTPError) and isinstance(error.__cause__, AdbError)


def _outcome(error: BaseException) -> SkillkitError:
    if _never_sent(error):
        return ActionRefused(_UNREACHABLE)
    if isinstance(error, exceptions.UiObjectNotFoundError):
        return ActionRefused("The field is no longer on the screen.")
    if isinstance(error, exceptions.RPCUnknownError) and "SecurityException" in error.args[0]:
        return ActionRefused(
            "The phone does not permit this. In its developer options, switch on "
            "'USB debugging (Security settings)' or 'Disable permission monitoring'."
        )
    return DeviceLost(
        f"The phone stopped answering ({type(error).__name__}). The action may or may not have happened."
    )
