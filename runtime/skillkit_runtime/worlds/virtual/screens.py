"""What a phone draws around and between the screens of its apps."""

from collections.abc import Callable
from dataclasses import replace

from skillkit.ui.element import Bounds, Element
from skillkit.ui.screen import SYSTEM_UI, Screen

KEYBOARD = "org.skillkit.inputmethod"


def _redrawn(screen: Screen, change: Callable[[Element], dict[str, object] | None]) -> Screen:
    """A copy whose app windows have the changed attributes. None leaves an element out."""

    def copies(elements: list[Element]) -> list[Element]:
        changed = [(element, change(element)) for element in elements]
        return [replace(e, children=copies(e.children), **new) for e, new in changed if new is not None]  # type: ignore[arg-type]

    around = [window for window in screen.windows if window not in screen.app_windows]
    return Screen([*copies(screen.app_windows), *around], screen.rotation)


def sliding_in(screen: Screen, progress: float) -> Screen:
    """The screen on its way in from the right, with its lower part still undrawn."""
    shift = 1 + int(screen.width * (1 - progress) / 2)

    def moved(element: Element) -> dict[str, object] | None:
        left, top, right, bottom = element.bounds
        if element.parent is None:
            return {}
        if left + shift >= screen.width or top > screen.height * progress:
            return None
        return {"bounds": Bounds(left + shift, top, min(right + shift, screen.width), bottom)}

    return _redrawn(screen, moved)


def with_focus(screen: Screen, field: Element) -> Screen:
    return _redrawn(screen, lambda element: {"focused": element is field})


def with_keyboard(screen: Screen) -> Screen:
    bounds = Bounds(0, screen.height * 2 // 3, screen.width, screen.height)
    return Screen([*screen.windows, Element("android.widget.FrameLayout", bounds, KEYBOARD)], screen.rotation)


def lock_screen(bounds: Bounds, digits: str | None) -> Screen:
    """With the PIN pad and what was entered on it, unless `digits` is None."""
    line = Bounds(0, bounds.height // 3, bounds.width, bounds.height // 3 + bounds.height // 16)
    if digits is None:
        shown = Element("android.widget.TextView", line, SYSTEM_UI, text="Swipe up to unlock")
    else:
        name = f"{SYSTEM_UI}:id/pinEntry"
        shown = Element("android.widget.EditText", line, SYSTEM_UI, name, text=digits, password=True)
    return Screen([Element("android.widget.FrameLayout", bounds, SYSTEM_UI, children=[shown])])
