"""A screen taken apart into what stays and what varies: a layout, and the values in its cells."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from skillkit.ui.element import SETTABLE, Bounds, Element
from skillkit.ui.ownership import in_menu
from skillkit.ui.screen import Screen
from skillkit.ui.traits import names_of

Cells = dict[str, str]
"""The values that a screen shows, each under its place: an element's text, description or tick."""

UNKNOWN = "⁇"
"""What a world shows in the place of a text that no trace has told it."""
DESCRIPTION, TICK, IN_ROW = "@", "?", " » "
ON, OFF = "on", "off"
SWITCH, OPTION = "switch", "option"

_FIELDS = [field.name for field in fields(Element) if field.init]
_values_of = attrgetter(*_FIELDS)


class Control(NamedTuple):
    kind: str
    """Shared by the controls that may act alike: the same part of each row, or the options of one choice."""
    label: str


def _copy(element: Element, **changes: Any) -> Element:
    return Element(**dict(zip(_FIELDS, _values_of(element), strict=True), **changes))


def _name(element: Element) -> str:
    return element.id or element.class_name.rpartition(".")[2]


def _moved(element: Element, down: int) -> Element:
    left, top, right, bottom = element.bounds
    children = [_moved(child, down) for child in element.children]
    return _copy(element, bounds=Bounds(left, top + down, right, bottom + down), children=children)


def identity(row: Element) -> str:
    """An entity is known by all that its row says."""
    return " | ".join(row.all_texts)


def is_option(element: Element) -> bool:
    in_group = element.parent is not None and element.parent.class_name.endswith("RadioGroup")
    return element.checkable and (element.role == "radio" or in_group)


def radios_with(radio: Element) -> list[Element]:
    groups = ([element for element in above.walk() if is_option(element)] for above in radio.ancestors())
    return next((radios for radios in groups if len(radios) > 1), [radio])


class Layout:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self._controls: dict[Element, Control] = {}

    @cached_property
    def places(self) -> dict[Element, str]:
        """A name for each element that still holds when values change, rows move and the page scrolls."""
        around, seen = self.screen.rows.around, Counter[str]()
        scopes: dict[Element | None, str] = {None: ""}
        places = {}
        for element in self.screen.elements:
            row = around(element)
            if row and row not in scopes:
                scopes[row] = identity(row) + IN_ROW
            name = scopes[row] + _name(element)
            places[element] = f"{name}#{seen[name]}"
            seen[name] += 1
        return places

    @cached_property
    def holders(self) -> dict[str, Element]:
        """The element behind each cell."""
        holders = {}
        for element, place in self.places.items():
            if element.text or element.role == "field" or element.role in SETTABLE:
                holders[place] = element
            if element.description:
                holders[place + DESCRIPTION] = element
            if element.checkable:
                holders[place + TICK] = element
        return holders

    @cached_property
    def cells(self) -> Cells:
        def value(place: str, element: Element) -> str:
            if place.endswith(TICK):
                return ON if element.checked else OFF
            if place.endswith(DESCRIPTION):
                return element.description
            return element.entered if element.role == "field" else element.text

        return {place: value(place, element) for place, element in self.holders.items()}

    @cached_property
    def inputs(self) -> list[str]:
        """The cells that a person fills or sets."""
        return [
            place
            for place, element in self.holders.items()
            if place.endswith(TICK)
            or (not place.endswith(DESCRIPTION) and (element.role == "field" or element.role in SETTABLE))
        ]

    @cached_property
    def rows(self) -> list[Element]:
        """The rows of the screen's largest list."""
        rows = self.screen.rows
        lists = {e.parent: rows.beside(e) for e in self.screen.elements if e.parent and rows.around(e) is e}
        main = max(
            lists,
            key=lambda holder: (holder.role == "list", holder.scrollable, holder.bounds.area),
            default=None,
        )
        return lists[main] if main else []

    @cached_property
    def entities(self) -> list[str]:
        return [identity(row) for row in self.rows]

    def entity_at(self, element: Element) -> str:
        """The entity whose row holds `element`. A menu's entry is none."""
        row = self.screen.rows.around(element)
        return identity(row) if row and not in_menu(self.screen, element) else ""

    def control(self, element: Element) -> Control:
        if element not in self._controls:
            self._controls[element] = self._control(element)
        return self._controls[element]

    def _control(self, element: Element) -> Control:
        label = next(iter(names_of(element)), "")
        if row := self.screen.rows.around(element):
            title = self._title(row)
            own = label if element.tappable and element is not row and label != title else ""
            return Control(f"{_name(row)}/{_name(element)} {own}".strip(), title)
        if toggle := element.toggle:
            group = f"{OPTION} of {_name(radios_with(toggle)[0].parent or toggle)}"
            return Control(group if is_option(toggle) else SWITCH, label or self.places[element])
        twins = [
            e
            for e in self.screen.elements
            if _name(e) == _name(element) and names_of(e)[:1] == names_of(element)[:1]
        ]
        return Control(
            _name(element) if len(twins) == 1 else f"{_name(element)}#{twins.index(element)}", label
        )

    def _title(self, row: Element) -> str:
        """The first text that not every row has."""
        others = [
            set(identity(other).split(" | ")) for other in self.screen.rows.beside(row) if other is not row
        ]
        texts = identity(row).split(" | ")
        return next((text for text in texts if not others or any(text not in o for o in others)), texts[0])

    def filled(self, cells: Mapping[str, str]) -> Screen:
        """The screen with other values in its cells."""
        changes: dict[Element, dict[str, object]] = {}
        for place, value in cells.items():
            if value != self.cells[place]:
                change = changes.setdefault(self.holders[place], {})
                if place.endswith(TICK):
                    change["checked"] = value == ON
                else:
                    change["description" if place.endswith(DESCRIPTION) else "text"] = value
        return self._changed(changes) if changes else self.screen

    def listing(self, rows: Sequence[Element]) -> Layout | None:
        """The same page with other rows in its list, as many as show. None if it has no list that takes them."""
        lists = (element for element in self.screen.elements if element.role == "list")
        holder = self.rows[0].parent if self.rows else next(lists, None)
        if holder is None or len({row.bounds.top for row in self.rows}) < len(self.rows):
            return None
        top = self.rows[0].bounds.top if self.rows else holder.bounds.top
        children = [_moved(child, 0) for child in holder.children if child not in self.rows]
        for row in rows:
            if top < holder.bounds.bottom:
                children.append(_moved(row, top - row.bounds.top))
            elif not holder.scrollable:
                return None
            top += row.bounds.height
        return Layout(self._changed({holder: {"children": children}}))

    def _changed(self, changes: Mapping[Element, Mapping[str, object]]) -> Screen:
        def copy(element: Element) -> Element:
            children = [copy(child) for child in element.children]
            return _copy(element, **{"children": children, **changes.get(element, {})})

        return Screen([copy(window) for window in self.screen.windows], self.screen.rotation)
