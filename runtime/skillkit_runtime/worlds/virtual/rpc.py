"""The methods of the uiautomator2 server."""

import base64
import math
import re
import time
from typing import Any

from skillkit.ui.action import Action
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.android.gestures import KEY_CODES, SLEEP, WAKE, direction_of
from skillkit_runtime.devices.android.recognition import LONG_PRESS_SECONDS
from skillkit_runtime.worlds.virtual.handset import POWER, Handset
from skillkit_runtime.worlds.virtual.selectors import Selector, information, select

SDK = 34
KEY_NAMES: dict[str, int] = {str(key): code for key, code in KEY_CODES.items()} | {
    "del": KEY_CODES["delete"], "recent": KEY_CODES["recents"], "app_switch": KEY_CODES["recents"],
    "power": POWER, "sleep": SLEEP, "wakeup": WAKE,
}  # fmt: skip
_DOWN, _UP = 0, 1


class JavaError(Exception):
    """Reported to the client under the class name that a phone would give."""


def stroke(x: float, y: float, x2: float, y2: float, milliseconds: float) -> Action:
    """What a finger does that goes down at one point and up at another."""
    if math.dist((x, y), (x2, y2)) > 20:
        return Action(type="swipe", x=int(x), y=int(y), x2=int(x2), y2=int(y2))
    return Action(
        type="long_press" if milliseconds >= LONG_PRESS_SECONDS * 1000 else "tap", x=int(x), y=int(y)
    )


class Methods:
    """Each public method answers the call of the same name in camel case."""

    def __init__(self, phone: Handset) -> None:
        self._phone = phone
        self._finger = (0.0, 0.0, 0.0)

    def __call__(self, request: dict[str, Any]) -> dict[str, Any]:
        reply = {"jsonrpc": "2.0", "id": request.get("id")}
        name = re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), str(request.get("method")))
        if name.startswith("_") or not hasattr(self, name):
            return reply | {"error": {"code": -32601, "message": "method not found"}}
        try:
            self._phone.called(request["method"])
            return reply | {"result": getattr(self, name)(*request.get("params") or ())}
        except JavaError as error:
            return reply | {"error": {"code": -32001, "message": str(error), "data": ""}}
        except (TypeError, ValueError, AttributeError, re.error):
            return reply | {"error": {"code": -32602, "message": "method parameters invalid"}}

    def device_info(self) -> dict[str, object]:
        screen = self._phone.shown()
        return {
            "currentPackageName": screen.package, "displayWidth": screen.width,
            "displayHeight": screen.height, "displayRotation": screen.rotation,
            "displaySizeDpX": screen.width * 160 // 420, "displaySizeDpY": screen.height * 160 // 420,
            "productName": "virtual", "naturalOrientation": not screen.rotation % 2,
            "screenOn": self._phone.awake, "sdkInt": SDK,
        }  # fmt: skip

    def dump_window_hierarchy(self, *_: object) -> str:
        return self._phone.dump()

    def take_screenshot(self, *_: object) -> str | None:
        picture = self._phone.picture()
        return base64.encodebytes(picture).decode() if picture else None

    def click(self, x: float, y: float, milliseconds: float = 0) -> bool:
        return self._inject(stroke(x, y, x, y, milliseconds))

    def swipe(self, x: float, y: float, x2: float, y2: float, steps: int) -> bool:
        return self._inject(stroke(x, y, x2, y2, steps * 5))

    drag = swipe

    def swipe_points(self, path: list[int], steps: int) -> bool:
        """A drag that comes to rest before the finger lifts is a scroll."""
        start, end = (path[0], path[1]), (path[-2], path[-1])
        if path[-4:-2] != path[-2:] or start == end:
            return self.swipe(*start, *end, steps)
        screen = self._phone.current()
        middle = ((start[0] + end[0]) // 2, (start[1] + end[1]) // 2)
        # Of nested areas, the one that holds the whole drag is meant.
        points = [(area.bounds.area, p) for p in (middle, start, end) if (area := screen.scroller_at(*p))]
        x, y = max(points, key=lambda entry: entry[0])[1] if points else middle
        return self._inject(Action(type="scroll", x=x, y=y, direction=direction_of(start, end)))

    def inject_input_event(self, kind: int, x: float, y: float, _meta: int) -> bool:
        if kind == _DOWN:
            self._finger = (x, y, time.monotonic())
        elif kind == _UP:
            self._inject(stroke(*self._finger[:2], x, y, (time.monotonic() - self._finger[2]) * 1000))
        return True

    def press_key(self, name: str) -> bool:
        return name.lower() in KEY_NAMES and self.press_key_code(KEY_NAMES[name.lower()])

    def press_key_code(self, code: int, _meta: int = 0) -> bool:
        self._permit()
        self._phone.press(code)
        return True

    def wake_up(self) -> None:
        self._phone.press(WAKE)

    def sleep(self) -> None:
        self._phone.press(SLEEP)

    def get_last_toast(self) -> None:
        """A Device has no toasts."""

    clear_last_toast = get_last_toast

    def get_clipboard(self) -> str:
        return self._phone.clipboard

    def set_clipboard(self, _label: str | None, text: str) -> None:
        if self._phone.refuses_clipboard:
            raise JavaError("java.lang.SecurityException")
        self._phone.clipboard = text

    def paste_clipboard(self) -> None:
        self._phone.write(self._phone.clipboard)

    def clear_input_text(self) -> None:
        self._phone.write("", replace=True)

    def count(self, selector: Selector) -> int:
        return len(select(self._phone.look(), selector))

    def exist(self, selector: Selector) -> bool:
        return self.count(selector) > 0

    def wait_for_exists(self, selector: Selector, milliseconds: int) -> bool:
        return self._wait(selector, milliseconds, exists=True)

    def wait_until_gone(self, selector: Selector, milliseconds: int) -> bool:
        return self._wait(selector, milliseconds, exists=False)

    def obj_info(self, selector: Selector) -> dict[str, object]:
        return information(_first(self._phone.look(), selector))

    def obj_info_of_all_instances(self, selector: Selector) -> list[dict[str, object]]:
        return [information(element) for element in select(self._phone.look(), selector)]

    def get_text(self, selector: Selector) -> str:
        return _first(self._phone.look(), selector).text

    def set_text(self, selector: Selector, text: str) -> bool:
        """Taps the element, and reports success whatever the app makes of the text."""
        screen = self._phone.shown()
        element = _first(screen, selector)
        x, y = screen.reach(element) or element.bounds.centre
        if self._phone.refuses_set_text or element.role != "field":
            return self.click(x, y)
        return self._inject(Action(type="type", x=x, y=y, text=text))

    def clear_text_field(self, selector: Selector) -> None:
        self.set_text(selector, "")

    def _inject(self, action: Action) -> bool:
        self._permit()
        self._phone.inject(action)
        return True

    def _permit(self) -> None:
        if self._phone.refuses_input:
            raise JavaError("java.lang.SecurityException: Injecting input events requires INJECT_EVENTS")

    def _wait(self, selector: Selector, milliseconds: int, *, exists: bool) -> bool:
        deadline = time.monotonic() + milliseconds / 1000
        while self.exist(selector) != exists:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.01)
        return True


def _first(screen: Screen, selector: Selector) -> Element:
    if found := select(screen, selector):
        return found[0]
    raise JavaError("androidx.test.uiautomator.UiObjectNotFoundException")
