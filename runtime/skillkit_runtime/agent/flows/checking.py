"""Holding a flow's targets and checks against a screen."""

from collections.abc import Sequence

from skillkit import slots
from skillkit.skill.flow import Check, Locators
from skillkit.slots import Values
from skillkit.ui import widgets
from skillkit.ui.element import Element
from skillkit.ui.readings import reads_as, same_value
from skillkit.ui.screen import Screen


def matches(locators: Locators, name: str, screen: Screen, values: Values) -> list[Element]:
    """What the first alternative that finds anything finds."""
    return next(filter(None, (locator.matches(screen, values) for locator in locators.locators[name])), [])


def _holds_value(element: Element, value: str) -> bool:
    if element.role != "field":
        return widgets.holds(widgets.widget_around(element) or element, value)
    return bool(element.entered) if element.password else reads_as(element.entered, value)


def _shows(template: str, text: str, values: Values) -> bool:
    """The app may write a time, date or number in its own way: 07:30 for 7:30 am."""
    if slots.fits(template, text, values):
        return True
    names = [] if slots.ANYTHING in template else slots.names(template)
    shown = ((slots.extract(template, name, text, values), slots.as_text(values[name])) for name in names)
    return any(one and any(map(str.isdigit, one)) and same_value(one, other) for one, other in shown)


def _beside(screen: Screen, box: Element) -> list[str]:
    holder = screen.rows.around(box) or next((e for e in (box, *box.ancestors()) if e.texts), box)
    return holder.all_texts


def count(check: Check, locators: Locators, screen: Screen, values: Values) -> int:
    """How often the screen shows what the check is about. Text in a field does not count as shown."""
    if check.ticked:
        wanted = values[slots.names(check.ticked)[0]]
        items = wanted if isinstance(wanted, list) else [slots.as_text(wanted)]
        ticked = (e for e in screen.elements if e.checked and e.role == "checkbox")
        return all(
            any(slots.occurs(item, text) for item in items for text in _beside(screen, box)) for box in ticked
        )
    if check.shows is not None:
        return sum(
            _shows(check.shows, text, values) for element in screen.elements for text in element.own_texts
        )
    found = matches(locators, str(check.target), screen, values)
    return sum(
        check.value is None or _holds_value(element, slots.fill(check.value, values)) for element in found
    )


def applies(check: Check, locators: Locators, values: Values) -> bool:
    """A check about an argument that was not given does not apply."""
    templates = [check.shows or check.value or check.ticked or "", *locators.templates(check.target)]
    return all(name in values for template in templates for name in slots.names(template))


def failing(checks: Sequence[Check], locators: Locators, screen: Screen, values: Values) -> Check | None:
    """The first check that does not hold."""
    relevant = (check for check in checks if applies(check, locators, values))
    return next((c for c in relevant if bool(count(c, locators, screen, values)) == c.absent), None)


def in_words(check: Check, values: Values) -> str:
    if check.ticked:
        return "something is ticked that the task does not name"
    shows, value = (
        text and slots.fill(text.replace(slots.ANYTHING, "…"), values) for text in (check.shows, check.value)
    )
    subject = f'"{shows}"' if shows else f'{check.target} holding "{value}"' if value else check.target
    return f"{subject} is {'still' if check.absent else 'not'} on the screen"
