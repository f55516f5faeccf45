"""A phone as a Device."""

import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from typing import Self

from filelock import FileLock, Timeout

from skillkit.errors import NeedsPerson, SkillkitError, UsageError
from skillkit.ui.action import Action
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.android import files, pictures
from skillkit_runtime.devices.android.adb import Server
from skillkit_runtime.devices.android.apps import Apps
from skillkit_runtime.devices.android.fields import type_into
from skillkit_runtime.devices.android.gestures import KEY_CODES, SLEEP, WAKE, scroll_path
from skillkit_runtime.devices.android.lockscreen import unlock
from skillkit_runtime.devices.android.service import PATIENCE, Service
from skillkit_runtime.devices.android.status import Status, folder_of, read_status
from skillkit_runtime.devices.base import ActionRefused, DeviceLost

IN_USE_SECONDS = 30
_OWN_TOUCH_SECONDS = 2
_LONG_PRESS_MS = 1000
_SWIPE_STEPS, _SCROLL_STEPS = 30, 20  # A step takes 5 ms.


class AndroidDevice:
    platform = "android"
    patience = PATIENCE

    def __init__(
        self,
        serial: str | None = None,
        *,
        server: Server | None = None,
        attended: bool = True,
        private_name: str | None = None,
    ) -> None:
        """Connect, and wake and unlock the phone. Unless `attended`, refuse one that somebody is using.

        A phone with a `private_name` belongs to this process, so other runs are not locked out.
        """
        self.service = Service((server or Server()).choose(serial))
        status = read_status(self.service)
        self.name = private_name or status.name
        folder = folder_of(self.name)
        self.launcher = Apps(self.service, folder)
        self._last_action = folder / "last-action"
        with ExitStack() as stack:
            if not private_name:
                self._claim(stack, FileLock(folder / "lock", blocking=False, thread_local=False))
            if not attended:
                self._check_unused(status)
            stack.callback(self.service.stop)
            self.service.start()
            if status.locked or not status.awake:
                stack.callback(self._lock_again)
                self._note_action()
                unlock(self.service, status)
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cleanup.close()

    def observe(self) -> Screen:
        return self.service.dump()

    def screenshot(self) -> bytes | None:
        return pictures.capture(self.service)

    def apps(self) -> Mapping[str, str]:
        return self.launcher.labels()

    def act(self, action: Action) -> Screen:
        if min(action.x, action.y, action.x2, action.y2) < 0:
            raise ActionRefused("That place is outside the screen.")
        self._note_action()
        try:
            if action.type == "type":
                return type_into(self.service, self._seen(), (action.x, action.y), action.text)
            self._send(action)
            return self.observe()
        finally:
            self._note_action()

    def test_input(self) -> None:
        """Raises unless the phone accepts input. The wake key does nothing on a phone that is awake."""
        self.service.send("pressKeyCode", WAKE)
        self._note_action()

    def _send(self, action: Action) -> None:
        send, point = self.service.send, (action.x, action.y)
        match action.type:
            case "tap":
                send("click", *point)
            case "long_press":
                send("click", *point, _LONG_PRESS_MS)
            case "swipe":
                send("swipe", *point, action.x2, action.y2, _SWIPE_STEPS)
            case "scroll":
                start, end = scroll_path(self._seen(), point, action.direction)
                # The finger rests before it lifts, so the list does not fling on past unseen rows.
                send("swipePoints", [*start, *end, *end], _SCROLL_STEPS)
            case "key":
                send("pressKeyCode", KEY_CODES[action.key])
            case "launch":
                self.launcher.launch(action.app, fresh=action.fresh)
            case "push":
                files.push(self.service, action.file, action.path)
            case "pull":
                files.pull(self.service, action.path, action.file)

    def _seen(self) -> Screen:
        """The screen on which the caller chose its action."""
        try:
            return self.service.latest or self.observe()
        except DeviceLost as error:
            raise ActionRefused(f"Nothing was sent. {error}") from error

    def _claim(self, stack: ExitStack, lock: FileLock) -> None:
        try:
            stack.enter_context(lock)
        except Timeout:
            raise UsageError(
                f"Another run is using the phone {self.name}. Wait until it has ended."
            ) from None

    def _note_action(self) -> None:
        """Android counts our touches as use. The file's time lets the next run tell them from a person's."""
        with suppress(OSError):
            self._last_action.touch()

    def _check_unused(self, status: Status) -> None:
        if status.in_call:
            raise NeedsPerson("Someone is using the phone: it is ringing or in a call. Run again later.")
        if not status.awake or status.locked or status.idle is None or status.idle > IN_USE_SECONDS:
            return
        ours = self._last_action.stat().st_mtime if self._last_action.exists() else 0
        if time.time() - status.idle > ours + _OWN_TOUCH_SECONDS:
            raise NeedsPerson(
                f"Someone is using the phone: it was touched {status.idle:.0f} s ago. "
                f"Run again from a terminal, or once it has been left alone for {IN_USE_SECONDS} s."
            )

    def _lock_again(self) -> None:
        with suppress(SkillkitError):
            self.service.send("pressKeyCode", SLEEP)
