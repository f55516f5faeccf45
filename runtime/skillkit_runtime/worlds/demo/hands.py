"""The few gestures from which the scripted solutions are made. They go by what the screen shows."""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from skillkit.errors import SkillkitError
from skillkit.ui.action import Action, Direction
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit.ui.widgets import moves
from skillkit_runtime.worlds.demo.drift import RENAMES
from skillkit_runtime.worlds.demo.system import POPUPS

T = TypeVar("T")
Acting = Generator[Action, Screen, T]
Finder = Callable[[Screen], Element | None]

_DIRECTIONS: tuple[Direction, ...] = ("down", "up")


def labelled(label: str) -> Finder:
    """The text with that label, or with the one that an update gives it. Controls come first."""
    labels = {label, *RENAMES.get(label, ())[:1]}

    def find(screen: Screen) -> Element | None:
        found = [
            e for e in screen.app_windows[0].walk() if labels.intersection(e.own_texts) and screen.reach(e)
        ]
        return max(found, key=lambda element: element.tappable, default=None)

    return find


def with_role(role: str) -> Finder:
    return lambda screen: next((e for e in screen.elements if e.role == role), None)


def beside(label: str, role: str) -> Finder:
    """The control in the same row as a label."""

    def find(screen: Screen) -> Element | None:
        text = labelled(label)(screen)
        row = next((above for above in text.ancestors() if above.id == "row"), None) if text else None
        return next((e for e in row.walk() if e.role == role and screen.reach(e)), None) if row else None

    return find


class Hands:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.irreversible = False
        """Whether the action last yielded cannot be undone."""

    def do(self, irreversible: bool = False, **action: Any) -> Acting[None]:
        self.irreversible = irreversible
        self.screen = yield Action(**action)
        for popup in POPUPS:
            if self.screen.dialog and popup.title in self.screen.texts:
                yield from self.tap(popup.decline)

    def launch(self, app: str) -> Acting[None]:
        yield from self.do(type="launch", app=app)

    def find(self, target: str | Finder) -> Acting[Element]:
        """Scrolls until the target shows."""
        finder = labelled(target) if isinstance(target, str) else target
        for direction in _DIRECTIONS:
            while not (found := finder(self.screen)) and (yield from self._scroll(direction)):
                pass
            if found:
                return found
        name = target if isinstance(target, str) else "the control that it needs"
        raise SkillkitError(f"The scripted solution cannot find {name}.")

    def tap(self, target: str | Finder, irreversible: bool = False) -> Acting[None]:
        x, y = yield from self._point(target)
        yield from self.do(irreversible, type="tap", x=x, y=y)

    def type(self, target: str, text: str) -> Acting[None]:
        x, y = yield from self._point(target)
        yield from self.do(type="type", x=x, y=y, text=text)

    def swipe_away(self, target: str) -> Acting[None]:
        _, y = yield from self._point(target)
        yield from self.do(type="swipe", x=self.screen.width * 3 // 4, y=y, x2=self.screen.width // 8, y2=y)

    def set(self, finder: Finder, value: str) -> Acting[None]:
        widget = yield from self.find(finder)
        setting = moves(self.screen, widget, value)
        action = next(setting, None)
        while action:
            yield from self.do(**action.model_dump())
            try:
                action = setting.send((self.screen, finder(self.screen)))
            except StopIteration:
                return

    def read(self, id: str) -> list[str]:
        return [element.text for element in self.screen.elements if element.id == id]

    def prices(self) -> Acting[dict[str, float]]:
        """Every product in the list, read by scrolling to its end."""
        seen: dict[str, float] = {}
        while True:
            for price in (element for element in self.screen.elements if element.id == "price"):
                if price.parent and (name := price.parent.children[0]) is not price:
                    seen[name.text] = float(price.text.removeprefix("$"))
            if not (yield from self._scroll("down")):
                return seen

    def _point(self, target: str | Finder) -> Acting[tuple[int, int]]:
        element = yield from self.find(target)
        return self.screen.reach(element) or element.bounds.centre

    def _scroll(self, direction: Direction) -> Acting[bool]:
        """Whether the list moved."""
        before = self.screen.state
        if area := next((element for element in self.screen.elements if element.scrollable), None):
            x, y = area.bounds.centre
            yield from self.do(type="scroll", x=x, y=y, direction=direction)
        return self.screen.state != before
