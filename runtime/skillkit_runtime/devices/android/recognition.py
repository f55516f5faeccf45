"""What a person meant by a stroke or a key."""

import math

from skillkit.ui.action import Action, Key
from skillkit.ui.screen import SYSTEM_UI, Screen
from skillkit_runtime.devices.android.gestures import Point, direction_of, swipes_a_row

LONG_PRESS_SECONDS = 0.4
KERNEL_KEYS: dict[str, Key] = {
    "KEY_BACK": "back", "KEY_HOMEPAGE": "home", "KEY_HOME": "home", "KEY_APPSELECT": "recents",
    "KEY_ENTER": "enter", "KEY_TAB": "tab", "KEY_ESC": "escape",
}  # fmt: skip
_NAVIGATION_BAR: dict[str, Key] = {"back": "back", "home": "home", "recent_apps": "recents"}
# Shares of the display's shorter side.
_SLOP, _EDGE = 0.025, 0.055
_HELD_FOR_RECENTS = 0.6


def recognise(screen: Screen, path: list[Point], seconds: float, size: Point) -> Action:
    """`size` is that of the display as it is turned now."""
    (x, y), (x2, y2) = start, end = path[0], path[-1]
    hit = screen.at(x, y)
    if all(math.dist(start, point) <= _SLOP * min(size) for point in path):
        # The bar belongs to the launcher on tablets, and lies outside the app's windows.
        if hit and hit.id in _NAVIGATION_BAR and (hit.package == SYSTEM_UI or hit.package != screen.package):
            return Action(type="key", key=_NAVIGATION_BAR[hit.id])
        return Action(type="long_press" if seconds >= LONG_PRESS_SECONDS else "tap", x=x, y=y)
    direction, edge = direction_of(start, end), _EDGE * min(size)
    on_slider = hit is not None and hit.role == "slider"
    if not on_slider and (
        (x < edge and direction == "left") or (x > size[0] - edge and direction == "right")
    ):
        return Action(type="key", key="back")
    if y > size[1] - edge and direction == "down":
        return Action(type="key", key="recents" if seconds >= _HELD_FOR_RECENTS else "home")
    sideways = direction in ("left", "right")
    if screen.scroller_at(x, y) and not (sideways and (on_slider or swipes_a_row(screen, start))):
        return Action(type="scroll", x=x, y=y, direction=direction)
    return Action(type="swipe", x=x, y=y, x2=x2, y2=y2)
