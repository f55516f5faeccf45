"""Views: what an app declares, and their layout as the elements of an Android window."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

from skillkit.ui.element import Bounds, Element

WIDTH, HEIGHT, STATUS_BAR = 1080, 2400, 80
DISPLAY = Bounds(0, 0, WIDTH, HEIGHT)

Handler = Callable[[], object]


@dataclass(slots=True)
class View:
    kind: str
    """The class name, which is in android.widget unless it has a dot."""
    id: str = ""
    children: Sequence[View] = ()
    _: KW_ONLY
    text: str = ""
    description: str = ""
    hint: str = ""
    checked: bool | None = None
    password: bool = False
    focused: bool = False
    width: int = 0
    height: int = 0
    """Zero for either size takes a share of what is left."""
    across: bool = False
    pad: tuple[int, int] = (0, 0)
    at: Bounds | None = None
    """A fixed place, over the view's siblings."""
    scrolled: int = 0
    fixed_label: bool = False
    """The label is the app's own wording and not data, so an update may change it."""
    loose: bool = False
    """An update may put the children in another order."""
    on_tap: Handler | None = None
    on_hold: Handler | None = None
    on_swipe: Handler | None = None
    on_type: Callable[[str], object] | None = None
    on_slide: Callable[[float], object] | None = None
    """Takes the touch's place along the view, from 0 to 1."""
    on_scroll: Callable[[int], object] | None = None
    """Takes the new value for `scrolled`."""

    def walk(self) -> Iterator[View]:
        yield self
        for child in self.children:
            yield from child.walk()

    def hidden_height(self, box: Bounds) -> int:
        return max(0, sum(child.height for child in self.children) + 2 * self.pad[1] - box.height)


def _centred(start: int, end: int, size: int) -> tuple[int, int]:
    return ((start + end - size) // 2, (start + end + size) // 2) if size else (start, end)


def _boxes(view: View, box: Bounds) -> Iterator[tuple[View, Bounds]]:
    left, right = box.left + view.pad[0], box.right - view.pad[0]
    top, bottom = box.top + view.pad[1], box.bottom - view.pad[1]
    sizes = [child.width if view.across else child.height for child in view.children if not child.at]
    share = max(0, (right - left if view.across else bottom - top) - sum(sizes)) // max(1, sizes.count(0))
    position = left if view.across else top - min(view.scrolled, view.hidden_height(box))
    for child in view.children:
        if child.at:
            yield child, child.at
        elif view.across:
            start, position = position, position + (child.width or share)
            upper, lower = _centred(top, bottom, child.height)
            yield child, Bounds(start, upper, position, lower)
        else:
            start, position = position, position + (child.height or share)
            near, far = _centred(left, right, child.width)
            yield child, Bounds(near, start, far, position)


def lay_out(view: View, box: Bounds, package: str, views: dict[Element, View], clip: Bounds) -> Element:
    """The visible part of `view` as elements. `views` learns which view each element stands for."""
    shown = Bounds(box.left, max(box.top, clip.top), box.right, min(box.bottom, clip.bottom))
    element = Element(
        view.kind if "." in view.kind else f"android.widget.{view.kind}",
        shown,
        package,
        view.id if ":" in view.id or not view.id else f"{package}:id/{view.id}",
        view.text,
        view.description,
        view.hint,
        clickable=bool(view.on_tap or view.on_type),
        long_clickable=bool(view.on_hold),
        checkable=view.checked is not None,
        checked=bool(view.checked),
        focused=view.focused,
        scrollable=bool(view.on_scroll and view.hidden_height(box)),
        password=view.password,
        children=[
            lay_out(child, place, package, views, shown)
            for child, place in (_boxes(view, box) if view.children else ())
            if place.bottom > shown.top and place.top < shown.bottom
        ],
    )
    views[element] = view
    return element
