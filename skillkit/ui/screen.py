"""What a device shows at one moment, and what a tap on it would hit."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from skillkit.digest import digest
from skillkit.ui.description import describe, listed
from skillkit.ui.element import Bounds, Element
from skillkit.ui.rows import Rows

if TYPE_CHECKING:
    from skillkit.ui.action import Action

SYSTEM_UI = "com.android.systemui"
_BAND = 256  # Pixels.
_KEYBOARD = re.compile(r"inputmethod|honeyboard|swiftkey|keyboard|\.ime\b|baidu\.input|\.wetype")


def _painted(element: Element) -> Iterator[Element]:
    """The order of drawing: what comes later lies on top."""
    yield element
    for child in sorted(element.children, key=lambda child: child.drawing_order):
        yield from _painted(child)


class Screen:
    def __init__(self, windows: Sequence[Element], rotation: int = 0) -> None:
        # A dump lists windows in no order. The smaller of two that overlap is the one in front.
        self.windows = sorted(windows, key=lambda window: (window.bounds.area, window.bounds, window.package))
        self.rotation = rotation
        self._bands: dict[tuple[Element, float], list[Element]] = {}
        self.width = max((window.bounds.right for window in windows), default=0)
        self.height = max((window.bounds.bottom for window in windows), default=0)

    @classmethod
    def from_xml(cls, data: bytes | str) -> Screen:
        from skillkit.ui import dump  # Reading a skill needs no XML.

        return cls(*dump.parse(data))

    def to_xml(self) -> bytes:
        from skillkit.ui import dump

        return dump.serialise(self.windows, self.rotation)

    def describe(self) -> str:
        """The text that a model is shown. The line numbered n is `numbered[n - 1]`."""
        bars = [w for w in self.windows if w not in self.app_windows and w.bounds.height < self.height / 12]
        status = [part.text for bar in bars for part in bar.walk() if part.text]
        return describe(self, status)

    def rewritten(self, change: Callable[[str], str] = str, *, without: Element | None = None) -> Screen:
        """A copy with every text, description and hint passed through `change`, and perhaps one element less."""

        def copy(element: Element) -> Element:
            return replace(
                element,
                text=change(element.text),
                description=change(element.description),
                hint=change(element.hint),
                children=[copy(child) for child in element.children if child is not without],
            )

        return Screen([copy(window) for window in self.windows], self.rotation)

    @cached_property
    def app_windows(self) -> list[Element]:
        """Front first, without the keyboard, system bars and notifications that came unasked."""
        full = self.width * self.height
        windows = [
            window
            for window in self.windows
            if not (window.package == SYSTEM_UI and window.bounds.area < full / 2)
            and not _KEYBOARD.search(window.package)
        ]
        return windows or self.windows

    @cached_property
    def dialog(self) -> Element | None:
        """A window with buttons that lies over another. While it shows, nothing behind it takes a tap."""
        if any(behind.bounds.holds(*self.app_windows[0].bounds.centre) for behind in self.app_windows[1:]):
            front = self.app_windows[0]
            return front if any(part.role == "button" for part in front.walk()) else None
        return None

    @cached_property
    def elements(self) -> list[Element]:
        """Everything that the app shows, in document order. Under a dialog, the dialog alone."""
        windows = [self.dialog] if self.dialog else reversed(self.app_windows)
        return [element for window in windows for element in window.walk()]

    @cached_property
    def numbered(self) -> list[Element]:
        """The controls, the scrolling areas, and the text that belongs to no control."""
        return listed(self.elements)

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.elements)

    @cached_property
    def package(self) -> str:
        """The app in front: its package on a phone, its origin in a browser."""
        return self.elements[0].package if self.elements else ""

    @cached_property
    def texts(self) -> list[str]:
        """Every text shown, the contents of fields included."""
        return [text for element in self.elements for text in (*element.own_texts, element.entered) if text]

    @cached_property
    def state(self) -> str:
        """Equal for two screens that show the same things in the same places."""
        return digest(
            [
                (
                    e.class_name,
                    e.resource_id,
                    e.text,
                    e.description,
                    e.checked,
                    e.selected,
                    e.enabled,
                    *e.bounds,
                )
                for e in self.elements
            ]
        )

    @cached_property
    def frame(self) -> frozenset[tuple[str, str]]:
        """The roles and ids of what stays put while the data changes."""
        return frozenset(
            (e.role, e.id) for e in self.elements if (e.tappable or e.id) and not self.rows.around(e)
        )

    @cached_property
    def page(self) -> str:
        """Equal for two screens that are the same page of an app, whatever data they show."""
        return digest((self.package, sorted(self.frame)))

    @property
    def focused_field(self) -> Element | None:
        return next((e for e in self.elements if e.focused and e.role == "field"), None)

    @property
    def is_launcher(self) -> bool:
        return "launcher" in self.package or self.package.endswith(".home")

    @property
    def busy(self) -> bool:
        """Whether the app has drawn nothing yet, or shows a spinner."""
        return not self.elements or any(e.role == "progress" and not e.text for e in self.elements)

    def at(self, x: float, y: float) -> Element | None:
        """What a tap there would hit: a control, else the innermost element, else None."""
        window = next((window for window in self.windows if window.bounds.holds(x, y)), None)
        if window is None or (self.dialog and window is not self.dialog and window in self.app_windows):
            return None
        under = [element for element in self._band(window, y) if element.bounds.holds(x, y)]
        # A touch passes through whatever does not take it.
        control = next((element for element in under if element.tappable), None)
        return control or min(under, key=lambda element: (not element.own_texts, element.bounds.area))

    @cached_property
    def _front_first(self) -> dict[Element, list[Element]]:
        return {window: list(_painted(window))[::-1] for window in self.windows}

    def _band(self, window: Element, y: float) -> list[Element]:
        """What lies near that height, front first. Describing a screen asks what is at every control."""
        top = y // _BAND * _BAND
        if (window, top) not in self._bands:
            self._bands[window, top] = [
                e for e in self._front_first[window] if e.bounds.top < top + _BAND and top < e.bounds.bottom
            ]
        return self._bands[window, top]

    def reach(self, element: Element) -> tuple[int, int] | None:
        """A point at which a tap lands on `element`, or None if it is covered."""
        return next((point for point in _points(element) if self.lands(point, element)), None)

    def lands(self, point: tuple[int, int], element: Element) -> bool:
        hit = self.at(*point) if element.bounds.holds(*point) else None
        if hit is None or hit is element:
            return hit is element
        if element.tappable and element.role not in ("number_picker", "time_picker", "date_picker"):
            return False
        return element in hit.ancestors() or (hit.tappable and hit in element.ancestors())

    def is_backdrop(self, element: Element) -> bool:
        """Whether it is so large, like a canvas or a web view, that it does not tell what a tap on it means."""
        # A dump of a menu may hold nothing but the menu.
        return element.bounds.area > self.bounds.area / 2 and element.bounds.height > self.width / 3

    def scroller_at(self, x: float, y: float) -> Element | None:
        """The innermost area that a drag from there would scroll."""
        areas = [e for e in self.elements if e.scrollable and e.bounds.holds(x, y)]
        return areas[-1] if areas else None

    def target_of(self, action: Action) -> Element | None:
        """What the action would touch, or scroll."""
        find = self.scroller_at if action.type == "scroll" else self.at
        return find(*action.point) if action.point else None

    @property
    def bounds(self) -> Bounds:
        return Bounds(0, 0, self.width, self.height)


def _points(element: Element) -> Iterator[tuple[int, int]]:
    left, top, _, _ = bounds = element.bounds
    yield bounds.centre
    yield from (part.bounds.centre for part in element.owned[1:] if part.own_texts)
    for down in (0.5, 0.2, 0.8, 0.01):
        for across in (0.5, 0.2, 0.8):
            yield left + int(bounds.width * across), top + int(bounds.height * down)
