"""From "do this to that element" to an action in the screen's pixels."""

from pydantic import ValidationError

from skillkit.ui.action import Action
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.base import ActionRefused

_FINGER = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def main_scroller(screen: Screen) -> Element | None:
    areas = [element for element in screen.elements if element.scrollable and element.role != "number_picker"]
    # Of a pager and the list that fills it, the list is meant.
    return max(
        reversed(areas), key=lambda area: area.bounds.area * (2 if area.role == "list" else 1), default=None
    )


def _aimed(screen: Screen, verb: str, target: Element | None, value: str) -> dict[str, object]:
    if verb in ("scroll", "swipe"):
        if value not in _FINGER:
            raise ActionRefused(f"{verb} needs a direction: {', '.join(_FINGER)}.")
        area = target or (main_scroller(screen) if verb == "scroll" else None)
        bounds = area.bounds if area else screen.bounds
        x, y = bounds.centre
        if verb == "scroll":
            return {"x": x, "y": y, "direction": value}
        across, down = _FINGER[value][0] * bounds.width // 3, _FINGER[value][1] * bounds.height // 3
        return {"x": x - across, "y": y - down, "x2": x + across, "y2": y + down}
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
