"""From "do this to that element" to an action in the screen's pixels."""

import math

from pydantic import ValidationError

from skillkit.ui.action import Action
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.android.gestures import Point
from skillkit_runtime.devices.android.recognition import recognise
from skillkit_runtime.devices.base import ActionRefused

FINGER = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_SHORTEST_SWIPE = 0.03  # Of the display's shorter side.


def main_scroller(screen: Screen) -> Element | None:
    areas = [element for element in screen.elements if element.scrollable and element.role != "number_picker"]
    # Of a pager and the list that fills it, the list is meant.
    return max(
        reversed(areas), key=lambda area: area.bounds.area * (2 if area.role == "list" else 1), default=None
    )


def _swipe(screen: Screen, target: Element | None, direction: str) -> dict[str, object]:
    """A path whose start is on the target itself, and not on a button that floats over it."""
    bounds = target.bounds if target else screen.bounds
    (x, middle), (across, down) = bounds.centre, FINGER[direction]
    for y in (middle, middle - bounds.height // 3, middle + bounds.height // 3)[: 3 if across else 1]:
        for share in (3, 8):
            start = x - across * bounds.width // share, y - down * bounds.height // share
            if target is None or target.scrollable or screen.lands(start, target):
                end = x + across * bounds.width * 9 // 20, y + down * bounds.height // 3
                return dict(zip(("x", "y", "x2", "y2"), (*start, *end), strict=True))
    raise ActionRefused("The element is covered by something else.")


def drawn(screen: Screen, start: Point, end: Point, display: Point) -> Action:
    """What a finger's path means, as if a person had drawn it, so that a scroll is recorded as one."""
    if math.dist(start, end) < min(display) * _SHORTEST_SWIPE:
        raise ActionRefused("That swipe is so short that it would tap.")
    return recognise(screen, [start, end], 0, display)


def scroll_at(screen: Screen, point: Point, direction: str, display: Point) -> Action:
    """Where the tree is empty, a phone knows no area to scroll, so the path is given."""
    _check_direction("scroll", direction)
    if screen.elements:
        return Action.model_validate({"type": "scroll", "x": point[0], "y": point[1], "direction": direction})
    (across, down), (width, height) = FINGER[direction], display
    x, y = (width // 2, point[1]) if across else (point[0], height // 2)
    dx, dy = across * width // 4, down * height // 4
    return Action(type="swipe", x=x + dx, y=y + dy, x2=x - dx, y2=y - dy)


def _check_direction(verb: str, direction: str) -> None:
    if direction not in FINGER:
        raise ActionRefused(f"{verb} needs a direction: {', '.join(FINGER)}.")


def _aimed(screen: Screen, verb: str, target: Element | None, value: str) -> dict[str, object]:
    if verb in ("scroll", "swipe"):
        _check_direction(verb, value)
    if verb == "swipe":
        return _swipe(screen, target, value)
    if verb == "scroll":
        area = target or main_scroller(screen)
        x, y = (area.bounds if area else screen.bounds).centre
        return {"x": x, "y": y, "direction": value}
    if target is None:
        raise ActionRefused(f"{verb} needs an element.")
    if not target.enabled:
        raise ActionRefused("The element is disabled.")
    point = screen.reach(target)
    if point is None:
        raise ActionRefused("The element is covered by something else.")
    return {"x": point[0], "y": point[1], **({"text": value} if verb == "type" else {})}


def gesture(screen: Screen, verb: str, target: Element | None, value: str) -> Action:
    """`value` is the text, direction, key or app."""
    if verb == "type" and not (target and target.role == "field"):
        raise ActionRefused("Only a field can be typed into.")
    fields = {"launch": {"app": value}, "key": {"key": value.lower()}}.get(verb) or _aimed(
        screen, verb, target, value
    )
    try:
        return Action.model_validate({"type": verb, **fields})
    except ValidationError as error:
        raise ActionRefused(f"{verb}: {error.errors()[0]['msg']}.") from error
