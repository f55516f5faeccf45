"""uiautomator2's selectors, and the description of an element that they return."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from skillkit.ui.element import Element
from skillkit.ui.screen import Screen

Selector = dict[str, Any]

_ATTRIBUTES = {
    "text": "text", "className": "class_name", "description": "description", "packageName": "package",
    "resourceId": "resource_id", "checkable": "checkable", "checked": "checked", "clickable": "clickable",
    "longClickable": "long_clickable", "scrollable": "scrollable", "enabled": "enabled",
    "focusable": "tappable", "focused": "focused", "selected": "selected",
}  # fmt: skip
_COMPARISONS: dict[str, Callable[[Any, Any], object]] = {
    "": lambda value, wanted: value == wanted,
    "Contains": lambda value, wanted: wanted in value,
    "StartsWith": lambda value, wanted: value.startswith(wanted),
    "Matches": lambda value, wanted: re.fullmatch(wanted, value, re.DOTALL),
}
_TESTS = {
    name + ending: (attribute, compare)
    for name, attribute in _ATTRIBUTES.items()
    for ending, compare in _COMPARISONS.items()
}


def _matching(roots: Iterable[Element], selector: Selector) -> list[Element]:
    tests = [(*_TESTS[key], wanted) for key, wanted in selector.items() if key in _TESTS]
    found = [
        element
        for root in roots
        for element in root.walk()
        if all(compare(getattr(element, attribute), wanted) for attribute, compare, wanted in tests)
    ]
    if "index" in selector:
        found = [e for e in found if (e.parent.children.index(e) if e.parent else 0) == selector["index"]]
    return found[selector["instance"] :][:1] if "instance" in selector else found


def select(screen: Screen, selector: Selector) -> list[Element]:
    found = _matching([screen.dialog] if screen.dialog else screen.windows, selector)
    steps = zip(selector.get("childOrSibling", ()), selector.get("childOrSiblingSelector", ()), strict=True)
    for relation, inner in steps:
        parents = found if relation == "child" else [element.parent for element in found if element.parent]
        found = _matching(dict.fromkeys(child for parent in parents for child in parent.children), inner)
    return found


def information(element: Element) -> dict[str, object]:
    names = {"description": "contentDescription", "resourceId": "resourceName"}
    bounds = element.bounds._asdict()
    attributes = {names.get(key, key): getattr(element, name) for key, name in _ATTRIBUTES.items()}
    return attributes | {"bounds": bounds, "visibleBounds": bounds, "childCount": len(element.children)}
