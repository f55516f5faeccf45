"""How keys and scrolling are done on a phone."""

from skillkit.ui.action import Direction, Key
from skillkit.ui.element import Bounds, Element
from skillkit.ui.screen import SYSTEM_UI, Screen
from skillkit_runtime.devices.base import ActionRefused

Point = tuple[int, int]

KEY_CODES: dict[Key, int] = {
    "home": 3, "back": 4, "up": 19, "down": 20, "left": 21, "right": 22, "tab": 61, "enter": 66,
    "delete": 67, "escape": 111, "recents": 187,
}  # fmt: skip
DIGIT_0, SLEEP, WAKE = 7, 223, 224


def keyboard(screen: Screen) -> Element | None:
    return next((w for w in screen.windows if w not in screen.app_windows and w.package != SYSTEM_UI), None)


def direction_of(start: Point, end: Point) -> Direction:
    """Where the content lies that this move of a finger brings into view."""
    across, down = end[0] - start[0], end[1] - start[1]
    if abs(across) > abs(down):
        return "right" if across < 0 else "left"
    return "down" if down < 0 else "up"


def swipes_a_row(screen: Screen, point: Point) -> bool:
    """Whether a sideways drag there would move one row of a list, which often deletes it."""
    element = screen.at(*point)
    row = screen.rows.around(element) if element else None
    if row is None or row.bounds.height > screen.height / 2:
        return False
    scroller = screen.scroller_at(*point)
    if scroller and (scroller is row or row in scroller.ancestors()):
        return False
    return all(other.bounds.left == row.bounds.left for other in screen.rows.beside(row))


def scroll_path(screen: Screen, point: Point, direction: Direction) -> tuple[Point, Point]:
    """A drag across the middle of the scrolling area, so that some of the old content stays in view."""
    scroller = screen.scroller_at(*point)
    area = scroller.bounds if scroller else screen.bounds
    if (keys := keyboard(screen)) and area.top < keys.bounds.top < area.bottom:
        area = Bounds(area.left, area.top, area.right, keys.bounds.top)
    if not area.area:
        raise ActionRefused("The screen shows nothing to scroll.")
    if direction in ("up", "down"):
        ends = [(point[0], area.top + area.height * fifths // 5) for fifths in (1, 4)]
    elif swipes_a_row(screen, point):
        raise ActionRefused("This list does not scroll sideways: the drag would swipe one of its rows.")
    else:
        ends = [(area.left + area.width * fifths // 5, point[1]) for fifths in (1, 4)]
    return (ends[1], ends[0]) if direction in ("down", "right") else (ends[0], ends[1])
