"""One frame of the display, and the delivery of touches to the views in it."""

from collections.abc import Sequence

from skillkit.ui.action import Action
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.worlds.demo.view import DISPLAY, View, lay_out

_SCROLLED_SHARE = 0.7
_LEAST_SWIPE = 200


class Frame:
    def __init__(self, windows: Sequence[tuple[str, View]]) -> None:
        """`windows` are packages with their root views, the front one last."""
        self._views: dict[Element, View] = {}
        roots = [
            lay_out(root, root.at or DISPLAY, package, self._views, DISPLAY) for package, root in windows
        ]
        self.front = roots[-1]
        self.screen = Screen(roots)

    def deliver(self, action: Action) -> None:
        hit = self.screen.at(action.x, action.y)
        if action.type == "type":
            if not (hit and (enter := self._views[hit].on_type)):
                raise ActionRefused(f"There is no text field at ({action.x}, {action.y}).")
            enter(action.text)
        elif hit and action.type == "scroll":
            share = {"down": _SCROLLED_SHARE, "up": -_SCROLLED_SHARE}.get(action.direction, 0)
            if area := self.screen.scroller_at(action.x, action.y):
                self._scroll(area, round(share * area.bounds.height))
        elif hit and action.type == "swipe":
            self._swipe(hit, action)
        elif hit:
            self._press(hit, action.x, held=action.type == "long_press")

    def _press(self, element: Element, x: int, held: bool = False) -> None:
        view = self._views[element]
        if view.on_slide:
            view.on_slide((x - element.bounds.left) / element.bounds.width)
        elif handler := (held and view.on_hold) or view.on_tap:
            handler()

    def _swipe(self, element: Element, action: Action) -> None:
        view, across, down = self._views[element], action.x2 - action.x, action.y2 - action.y
        if abs(down) > abs(across):
            if area := self.screen.scroller_at(action.x, action.y):
                self._scroll(area, -down)
        elif view.on_slide:
            self._press(element, action.x2)
        elif view.on_swipe and abs(across) >= _LEAST_SWIPE:
            view.on_swipe()

    def _scroll(self, area: Element, distance: int) -> None:
        view = self._views[area]
        end = view.hidden_height(area.bounds)
        if view.on_scroll:
            view.on_scroll(max(0, min(end, min(end, view.scrolled) + distance)))
