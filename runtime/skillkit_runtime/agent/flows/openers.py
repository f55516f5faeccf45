"""Telling a search for a row, through sections or page after page, from a choice on the way to it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from skillkit.slots import ANYTHING
from skillkit.ui.locator import Locator
from skillkit.ui.traits import path_of
from skillkit_runtime.agent.flows.lines import Line, alike


def reveals(opener: Line, line: Line) -> bool:
    """Whether a tap did nothing but bring the next step's target into view, on the page that it was on."""
    if opener.step.do != "tap" or opener.step.irreversible or not line.picks or opener.label_slots:
        return False
    if any(sighting.element is None or sighting.element.toggle for sighting in opener.seen):
        return False
    return all(line.finds(sighting) is None for sighting in opener.seen)


def _each_sibling(line: Line) -> Line:
    """A tap on Section 2, as a tap on each section."""
    locator, sighting = line.locators[0], line.seen[0]
    label = re.sub(r"\d+", ANYTHING, locator.label or "")
    if label == locator.label or not label.replace(ANYTHING, "").strip():
        return line
    general = Locator(role=locator.role, label=label)
    return (
        replace(line, locators=[general])
        if len(general.matches(sighting.screen, sighting.values)) > 1
        else line
    )


def distinct(openers: Sequence[Line]) -> list[Line]:
    general = list(map(_each_sibling, openers))
    return [
        line
        for n, line in enumerate(general)
        if all(line.locators != other.locators for other in general[:n])
    ]


def _turns_page(tap: Line, line: Line) -> bool:
    """Next in a list is tapped where other rows of the wanted kind show. Next in a wizard is not."""
    paths = {locator.path for locator in line.locators}
    return any(
        path_of(element) in paths and element is not tap.seen[0].element
        for element in tap.seen[0].screen.elements
    )


def with_openers(lines: Sequence[Line]) -> list[Line]:
    """One tap may be a choice. Only several of a kind in a row show that the demonstrator was searching."""
    result: list[Line] = []
    for line in lines:
        taps: list[Line] = []
        for earlier in reversed(result):
            if not reveals(earlier, line) or (
                taps
                and _each_sibling(earlier).locators != _each_sibling(taps[0]).locators
                and not alike(earlier, taps[0])
            ):
                break
            taps.append(earlier)
        if len(taps) > 1 and not alike(taps[0], taps[1]):
            line = replace(line, openers=distinct(taps[:1]))
        elif len(taps) > 1 and all(_turns_page(tap, line) for tap in taps):
            line = replace(line, pager=taps[0])
        else:
            taps = []
        result[len(result) - len(taps) :] = [line]
    return result
