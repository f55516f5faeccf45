"""The compact text form of a screen."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from skillkit.slots import tidy
from skillkit.ui.element import SETTABLE, Element

if TYPE_CHECKING:
    from skillkit.ui.screen import Screen


def listed(elements: Sequence[Element]) -> list[Element]:
    """The elements that get a line of their own."""
    absorbed = {part for element in elements if element.tappable for part in element.owned[1:]}
    return [
        element
        for element in elements
        if element.tappable
        or element.scrollable
        or (
            element not in absorbed and (element.own_texts or element.checkable or element.role == "progress")
        )
    ]


def line(element: Element) -> str:
    """One element in words, such as `field To = "ann@example.com"` or `switch off Wi-Fi`."""
    parts = element.parts
    words = ["scrolls"] if element.scrollable else []
    if element.role in ("field", "progress") or element.role in SETTABLE:
        words.append("password" if element.password else element.role)
    words += [f"{part.role} {'on' if part.checked else 'off'}" for part in parts if part.checkable]
    name = next((part.id for part in parts if part.id), "")
    words.append(" | ".join(element.texts) or (f"#{name}" if name else "" if words else "icon"))
    if element.role == "field":
        words.append(f"= {json.dumps(element.entered, ensure_ascii=False)}")
    words += [f"= {part.text}" for part in parts if part.role in ("slider", "progress") and part.text]
    if element.role in SETTABLE and element.hint and element.hint not in element.texts:
        words.append(f"(takes {element.hint})")
    if element.selected:
        words.append("(selected)")
    if not element.enabled:
        words.append("(disabled)")
    return " ".join(filter(None, words))


def describe(screen: "Screen", status: Sequence[str]) -> str:
    """Controls are numbered in square brackets, and plain text in round ones. A row's texts share a line."""
    lines = [f"app {screen.package}{'' if screen.numbered else ' (nothing in the accessibility tree)'}"]
    open_row = None
    for number, element in enumerate(screen.numbered, 1):
        if element.tappable or element.scrollable:
            covered = element.tappable and not element.scrollable and not screen.reach(element)
            lines.append(f"[{number}] {line(element)}{' (covered)' if covered else ''}")
            open_row = None
        else:
            row = screen.rows.around(element)
            lines.append(f"{lines.pop() + ' ' if row and row is open_row else ''}({number}) {line(element)}")
            open_row = row
    if status:
        lines.append(f"status bar: {tidy(' | '.join(status))}")
    return "\n".join(lines)
