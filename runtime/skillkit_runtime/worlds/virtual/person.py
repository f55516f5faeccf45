"""A scripted person's fingers: the events that `getevent` reports, then the action itself."""

import time
from collections.abc import Iterator

from skillkit.ui.action import Action
from skillkit_runtime.devices.android.gestures import Point, keyboard, scroll_path
from skillkit_runtime.devices.android.service import PATIENCE, polls
from skillkit_runtime.worlds.virtual.handset import Handset

_RANGE = 32767
_TOUCH, _BUTTONS = "/dev/input/event2", "/dev/input/event0"
_KEYS = {"home": "HOMEPAGE", "recents": "APPSELECT", "delete": "BACKSPACE", "escape": "ESC"}
INPUT_DEVICES = f"""add device 1: {_BUTTONS}
  name:     "gpio-keys"
  events:
    KEY (0001): KEY_BACK              KEY_HOMEPAGE          KEY_POWER
  input props:
    <none>
add device 2: {_TOUCH}
  name:     "touchscreen"
  events:
    ABS (0003): ABS_MT_SLOT           : value 0, min 0, max 9, fuzz 0, flat 0, resolution 0
                ABS_MT_POSITION_X     : value 0, min 0, max {_RANGE}, fuzz 0, flat 0, resolution 0
                ABS_MT_POSITION_Y     : value 0, min 0, max {_RANGE}, fuzz 0, flat 0, resolution 0
                ABS_MT_TRACKING_ID    : value 0, min 0, max 65535, fuzz 0, flat 0, resolution 0
  input props:
    INPUT_PROP_DIRECT"""


class Person:
    def __init__(self, phone: Handset) -> None:
        self._phone = phone
        self._axes = {"X": -1, "Y": -1}
        self._clock = 0.0

    def do(self, action: Action) -> None:
        self._pause()
        screen, point = self._phone.current(), (action.x, action.y)
        match action.type:
            case "type":
                return self._type(action)
            case "launch":
                return self._launch(action.app)
            case "key":
                key = f"KEY_{_KEYS.get(action.key, action.key.upper())}"
                self._report(_BUTTONS, [("EV_KEY", key, "DOWN")], 0.05)
                self._report(_BUTTONS, [("EV_KEY", key, "UP")], 0)
            case "scroll":
                self._stroke(*scroll_path(screen, point, action.direction), 0.3)
            case "swipe":
                self._stroke(point, (action.x2, action.y2), 0.2)
            case "tap" | "long_press":
                self._stroke(point, point, 0.06 if action.type == "tap" else 0.8)
        return self._phone.inject(action)

    def _pause(self) -> None:
        """A person is slower than the screen, and than a program that watches it."""
        phone = self._phone
        while phone.moving:
            time.sleep(0.01)
        seen = phone.dumps
        for _ in polls(PATIENCE):
            if not phone.event_listeners or (phone.dumps >= seen + 2 and not phone.current().busy):
                return

    def _type(self, action: Action) -> None:
        phone = self._phone
        field = phone.current().at(action.x, action.y)
        if not (field and field.focused):
            self.do(Action(type="tap", x=action.x, y=action.y))
        phone.keyboard_shown = True
        self._pause()
        if keys := keyboard(phone.shown()):
            for _ in action.text or "\b":
                self._stroke(keys.bounds.centre, keys.bounds.centre, 0.05)
        phone.write(action.text, replace=True)
        phone.keyboard_shown = False

    def _launch(self, app: str) -> None:
        phone = self._phone
        if phone.current().package != phone.home_package:
            self.do(Action(type="key", key="home"))
        labels = {app, *(label for label, package in phone.device.apps().items() if package == app)}
        x, y = next(e for e in phone.current().elements if e.tappable and e.label in labels).bounds.centre
        self.do(Action(type="tap", x=x, y=y))

    def _stroke(self, start: Point, end: Point, seconds: float) -> None:
        down = [("EV_ABS", "ABS_MT_TRACKING_ID", "00000001"), *self._moves(start)]
        self._report(_TOUCH, down, seconds)
        self._report(_TOUCH, list(self._moves(end)), 0)
        self._report(_TOUCH, [("EV_ABS", "ABS_MT_TRACKING_ID", "ffffffff")], 0)

    def _moves(self, point: Point) -> Iterator[tuple[str, str, str]]:
        """The panel does not turn with the picture, and leaves out an axis that has not changed."""
        screen = self._phone.current()
        across, down = (point[0] + 0.5) / screen.width, (point[1] + 0.5) / screen.height
        for _ in range(screen.rotation):
            across, down = 1 - down, across
        for axis, share in (("X", across), ("Y", down)):
            if self._axes[axis] != (value := int(share * (_RANGE + 1))):
                self._axes[axis] = value
                yield "EV_ABS", f"ABS_MT_POSITION_{axis}", f"{value:08x}"

    def _report(self, source: str, events: list[tuple[str, str, str]], lasts: float) -> None:
        self._phone.last_touch = time.monotonic()
        self._clock = max(self._clock, self._phone.last_touch)
        frame = [*events, ("EV_SYN", "SYN_REPORT", "00000000")]
        text = "".join(f"[{self._clock:15.6f}] {source}: {a:<12} {b:<20} {c}\n" for a, b, c in frame)
        self._clock += lasts
        for listener in list(self._phone.event_listeners):
            listener(text.encode())
