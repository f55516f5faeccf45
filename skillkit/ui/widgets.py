"""Reading and setting switches, sliders, selects and pickers, on any device."""

import re
from collections.abc import Generator
from datetime import date, time
from decimal import Decimal
from itertools import pairwise
from typing import TypeVar

from skillkit.errors import SkillkitError
from skillkit.slots import tidy
from skillkit.ui.action import Action, Direction
from skillkit.ui.element import SETTABLE, Element
from skillkit.ui.readings import MONTHS, read_date, read_month, read_number, read_state, read_time, same_value
from skillkit.ui.screen import Screen

T = TypeVar("T")
Moves = Generator[Action, tuple[Screen, Element | None], T]

_MOST_TRIES = 12
_WHOLE_DAY = re.compile(r"(?:\w+\W\w+\W\w+)?")  # The hint of a picker for days, not months or weeks.
_SCROLLS: tuple[Direction, ...] = ("down", "up")


def widget_around(element: Element) -> Element | None:
    """The outermost settable widget that is or holds `element`, else `element` if it has a toggle."""
    widgets = [part for part in (element, *element.ancestors()) if part.role in SETTABLE]
    return widgets[-1] if widgets else element if element.toggle else None


def _inputs(picker: Element) -> list[Element]:
    wheels = (part for part in picker.walk() if part.role == "number_picker")
    return [part for wheel in wheels for part in wheel.children if part.role == "field"]


def _neighbours(field: Element) -> list[str]:
    """What a wheel shows above and below its value."""
    return [part.text for part in (field.parent or field).children if part.role == "button"]


def _time_columns(picker: Element) -> list[Element]:
    """Hour, minute and any AM/PM. Dumps give wheels no ids, but the hour precedes the minute everywhere."""
    numbers = sorted((f for f in _inputs(picker) if f.text.isdecimal()), key=lambda field: field.bounds.left)
    return numbers + [field for field in _inputs(picker) if field not in numbers] if len(numbers) == 2 else []


def _date_columns(picker: Element) -> list[Element]:
    """Year, month and day, or none if it is unclear which is which."""
    fields = sorted(_inputs(picker), key=lambda field: field.bounds.left)
    years = [field for field in fields if re.search(r"\d{4}", field.text)]
    rest = [field for field in fields if field not in years]
    if len(years) != 1 or len(rest) != 2:
        return []
    months = [field for field in rest if not re.match(r"\d", field.text)]
    months = months or [f for f in rest if all(read_month(text) <= 12 for text in (f.text, *_neighbours(f)))]
    if not months or (len(months) > 1 and fields[0] not in years):  # The month follows a leading year.
        return []
    return [years[0], months[0], next(field for field in rest if field is not months[0])]


def value_of(element: Element) -> str:
    """What a widget is set to, in the form that `moves` takes. Empty if it does not say."""
    role, text = element.role, tidy(element.text)
    if role == "field":
        return element.entered
    if role not in SETTABLE:
        return ("on" if element.toggle.checked else "off") if element.toggle else text or element.label
    if role == "time_picker":
        shown = [field.text for field in _time_columns(element)]
        moment = read_time(tidy("{}:{:0>2} {}".format(*shown, "")) if shown else text)
        return f"{moment.hour}:{moment.minute:02}" if moment else text
    if role == "date_picker":
        numbers = [read_month(field.text) for field in _date_columns(element)]
        return str(read_date("-".join(map(str, numbers)) or text, element.hint) or text)
    if role == "slider":
        number = read_number(text)
        return text if number is None else f"{number.normalize():f}"
    parts = [element] if _on_web(element) else _inputs(element) or element.walk()
    return next((tidy(part.text) for part in parts if part.text), "")


def holds(element: Element, value: str) -> bool:
    """A text field must hold the very text, since 007 is not 7 there."""
    if element.role == "field":
        return tidy(element.entered) == tidy(value)
    if element.role == "date_picker":
        value = str(read_date(tidy(value), element.hint) or value)
    return same_value(value_of(element), value)


def moves(screen: Screen, element: Element, value: str) -> Moves[None]:
    """Yields the actions that make a widget hold `value`. After each, send the settled screen and the
    widget as found on it."""
    if holds(element, value):
        return
    wanted = _readable(element, value)
    widget: Element | None
    if element.role == "field" or (element.role in SETTABLE and _on_web(element)):
        _, widget = yield _typing(screen, element, wanted)
    elif element.role == "slider":
        widget = yield from _slide(screen, element, Decimal(wanted))
    elif element.role == "select":
        widget = yield from _choose(screen, element, wanted)
    elif element.role in SETTABLE:
        widget = yield from _turn(screen, element, wanted)
    else:
        _, widget = yield _tap(screen, element)
    if not holds(_still_there(widget), value):
        raise _failure(element, value, "it did not take that value")


def _on_web(element: Element) -> bool:
    return "://" in element.package


def _failure(element: Element, value: object, cause: str) -> SkillkitError:
    name = element.id or element.description or element.hint or element.role.replace("_", " ")
    return SkillkitError(f'Cannot set {name} to "{value}": {cause}.')


def _still_there(widget: Element | None) -> Element:
    if widget is None:
        raise SkillkitError("The widget left the screen while it was being set.")
    return widget


def _readable(element: Element, value: str) -> str:
    """`value` in its standard form for this widget."""
    text, toggle = tidy(value), None if element.role in SETTABLE else element.toggle
    if not element.enabled:
        raise _failure(element, value, "it is disabled")
    if toggle and toggle.role == "radio" and read_state(text) == "off":
        raise _failure(element, value, "a radio button goes off only when another is chosen")
    if element.role == "time_picker":
        found, form = (moment := read_time(text)) and f"{moment:%H:%M}", "a time such as 7:30 or 7:30 pm"
    elif element.role == "date_picker" and _WHOLE_DAY.fullmatch(element.hint):
        found, form = str(read_date(text, element.hint) or ""), "an unambiguous date such as 2027-03-04"
    elif element.role == "slider":
        found, form = None if read_number(text) is None else str(read_number(text)), "a number"
    elif toggle:
        found, form = read_state(text), "on or off"
    elif element.role in SETTABLE or element.role == "field":
        return value
    else:
        raise _failure(element, value, "it is no switch, slider, select, picker or field")
    if not found:
        raise _failure(element, value, f"it takes {form}")
    return found


def _point(screen: Screen, element: Element) -> tuple[int, int]:
    if point := screen.reach(element):
        return point
    raise SkillkitError("The widget cannot be set while something covers it.")


def _tap(screen: Screen, element: Element) -> Action:
    x, y = _point(screen, element)
    return Action(type="tap", x=x, y=y)


def _typing(screen: Screen, element: Element, text: str) -> Action:
    x, y = _point(screen, element)
    return Action(type="type", x=x, y=y, text=text)


def _next_place(readings: dict[int, Decimal], wanted: Decimal, length: int) -> int | None:
    """The untried place on a slider's track that the readings so far point to."""
    points = sorted(readings.items())
    if len(set(readings.values())) < 2:
        guess = int(length * min(95, max(5, float(wanted))) / 100)
        return next((place for place in (guess, length * 3 // 4, length // 4) if place not in readings), None)
    around = ((a, b) for a, b in pairwise(points) if min(a[1], b[1]) < wanted < max(a[1], b[1]))
    (start, low), (end, high) = next(around, (points[0], points[-1]))
    place = min(length - 1, max(0, round(start + (wanted - low) / (high - low) * (end - start))))
    return None if place in readings else place


def _slide(screen: Screen, slider: Element, wanted: Decimal) -> Moves[Element]:
    original = read_number(value_of(slider))
    if original is None:
        raise _failure(slider, wanted, "it does not report its value")
    readings: dict[int, Decimal] = {}
    for goal in (wanted, original):  # A value out of reach must not leave the slider at one of its ends.
        for _ in range(_MOST_TRIES):
            box = slider.bounds
            known = next((place for place, value in readings.items() if value == goal), None)
            place = _next_place(readings, goal, max(box.width, box.height)) if known is None else known
            if place is None:
                break
            upright = box.height > box.width
            x, y = (box.centre[0], box.bottom - 1 - place) if upright else (box.left + place, box.centre[1])
            if screen.at(x, y) is not slider:
                raise _failure(slider, wanted, "something covers it")
            screen, found = yield Action(type="tap", x=x, y=y)
            slider = _still_there(found)
            readings[place] = read_number(value_of(slider)) or Decimal(0)
            if readings[place] == goal:
                return slider
    return slider


def _choose(screen: Screen, select: Element, wanted: str) -> Moves[Element | None]:
    closed = screen.state
    screen, _ = yield _tap(screen, select)
    if screen.state == closed:
        raise _failure(select, wanted, "its options did not open")
    for direction in _SCROLLS:
        for _ in range(4 * _MOST_TRIES):
            lists = [part for part in screen.app_windows[0].walk() if part.role == "list"]
            options = [row for area in lists for row in area.children if screen.reach(row)]
            matches = [row for row in options if row.label == tidy(wanted)]
            matches = matches or [row for row in options if same_value(row.label, wanted)]
            if len(matches) == 1:
                return (yield _tap(screen, matches[0]))[1]
            if matches or not lists or not lists[-1].scrollable:
                break
            before, (x, y) = screen.state, lists[-1].bounds.centre
            screen, _ = yield Action(type="scroll", x=x, y=y, direction=direction)
            if screen.state == before:
                break
    yield Action(type="key", key="back")
    raise _failure(select, wanted, "it has no single option of that name")


def _wrong_columns(picker: Element, wanted: str) -> list[tuple[Element, str]]:
    """Each input that must change, with its text. Those that may move others come first."""
    if picker.role == "number_picker":
        return [(field, wanted) for field in _inputs(picker)]
    if not _inputs(picker) or not value_of(picker):
        return []
    if picker.role == "time_picker":
        columns, moment = _time_columns(picker), time.fromisoformat(wanted)
        hour = (moment.hour % 12 or 12) if len(columns) > 2 else moment.hour
        texts = [str(hour), f"{moment.minute:02}", "AM" if moment.hour < 12 else "PM"]
        pairs = zip(columns, texts, strict=False)
        return [(field, text) for field, text in pairs if not same_value(re.sub(r"\W", "", field.text), text)]
    columns, day = _date_columns(picker), date.fromisoformat(wanted)
    numbers = zip(columns, (day.year, day.month, day.day), strict=False)
    name = MONTHS[day.month - 1][:3].title()  # A wheel completes the start of a longer name itself.
    return [(f, str(n) if f.text[0].isdecimal() else name) for f, n in numbers if read_month(f.text) != n]


def _turn(screen: Screen, picker: Element, wanted: str) -> Moves[Element]:
    for _ in range(_MOST_TRIES):
        if holds(picker, wanted):
            break
        if not (wrong := _wrong_columns(picker, wanted)):
            raise _failure(picker, wanted, "it has no wheels that can be read and typed into")
        (field, text), before = wrong[0], value_of(picker)
        position = _inputs(picker).index(field)
        screen, found = yield _typing(screen, field, text)
        picker = _still_there(found)
        if value_of(picker) == before:
            break
        # Android takes a wheel's typed value only when the focus leaves it. Until then its neighbours stay.
        typed = _inputs(picker)[position : position + 1]
        if typed and _neighbours(field) and _neighbours(typed[0]) == _neighbours(field):
            screen, found = yield Action(type="key", key="tab")
            picker = _still_there(found)
    return picker
