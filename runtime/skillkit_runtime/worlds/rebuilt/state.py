"""The state of a running app: the open pages, what each one holds, and what the platform's own widgets do.

The builder follows each trace with this class and the kernel runs on it, so an effect means the same to both."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from skillkit.ui.action import Action
from skillkit.ui.element import SETTABLE, Element
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.acts import finger
from skillkit_runtime.worlds.rebuilt.layout import (
    IN_ROW,
    OFF,
    ON,
    TICK,
    Cells,
    Control,
    Layout,
    is_option,
    radios_with,
)
from skillkit_runtime.worlds.rebuilt.model import Page

TYPED, CHOSEN, ROW = "typed", "chosen", "row "

_DIALOG_IDS = ("parentPanel", "customPanel", "buttonPanel", "button1")

Address = tuple[str, ...]
"""A page as it is for one entity: the page, then the entities that were opened on the way."""


@dataclass(frozen=True)
class Touch:
    """An action as the page in front takes it."""

    verb: str
    control: Control
    target: Element | None
    entity: str
    given: dict[str, str]
    sets: Cells
    """What the widget under it does by itself: a field takes the text, a switch flips."""


@dataclass(frozen=True)
class Frame:
    """An open page."""

    address: Address
    layout: Layout
    cells: Cells
    opener: str = ""
    given: dict[str, str] = field(default_factory=dict)
    """The row that opened it."""
    unfiltered: Layout | None = None

    @property
    def page(self) -> str:
        return self.address[0]

    @cached_property
    def screen(self) -> Screen:
        return self.layout.filled(self.cells)

    @cached_property
    def offers(self) -> dict[str, str]:
        """The values that another page may copy, those that a person entered first."""
        holders = self.layout.holders
        shown = (p for p in self.cells if IN_ROW not in p and not holders[p].tappable)
        places = (*self.layout.inputs, *shown)
        return {f"{self.page} {place}": self.cells[place] for place in places} | self.given

    def holding(self, cells: Cells) -> Frame:
        return Frame(self.address, self.layout, self.cells | cells, self.opener, self.given, self.unfiltered)


def _by_itself(frame: Frame, action: Action, target: Element) -> Cells:
    places, toggle = frame.layout.places, target.toggle
    if action.type == "type":
        return {places[target]: action.text} if target.role == "field" or target.role in SETTABLE else {}
    if action.type != "tap" or toggle is None or not toggle.enabled:
        return {}
    if not is_option(toggle):
        return {places[toggle] + TICK: OFF if frame.cells[places[toggle] + TICK] == ON else ON}
    return {places[radio] + TICK: ON if radio is toggle else OFF for radio in radios_with(toggle)}


class State:
    def __init__(self, pages: Mapping[str, Page]) -> None:
        self._pages = {known: name for name, page in pages.items() for known in page.variants}
        self.stacks: dict[str, list[Frame]] = {}
        self.app = ""
        self.memory: dict[Address, Cells] = {}
        """Every cell that a page has shown, as it is now."""
        self.at_first: dict[Address, Cells] = {}
        """What its inputs held when they first showed."""

    @property
    def stack(self) -> list[Frame]:
        return self.stacks[self.app]

    @property
    def front(self) -> Frame:
        return self.stack[-1]

    def page_of(self, screen: Screen) -> str:
        return self._pages.get(variant(screen), variant(screen))

    def touch(self, action: Action) -> Touch:
        frame = self.front
        layout, screen = frame.layout, frame.layout.screen
        detail = {"key": action.key, "scroll": action.direction, "swipe": finger(action)}.get(action.type)
        verb = f"{action.type} {detail}" if detail else action.type
        given = {TYPED: action.text} if action.type == "type" else {}
        if action.type in ("push", "pull"):
            given = {TYPED: PurePosixPath(action.path).name}
        target = screen.target_of(action)
        if target is None or target not in layout.places:
            return Touch(verb, Control("", ""), None, "", given, {})
        control = layout.control(target)
        if target.role == "slider" and action.type == "tap":
            control = Control(control.kind, f"{action.x - target.bounds.left}")
        elif target.role != "field" and target.label:
            given[CHOSEN] = target.label
        row = screen.rows.around(target) if action.type != "scroll" else None
        for part in row.walk() if row else ():
            if part.text:
                given[f"{ROW}{frame.page} {layout.places[part].rpartition(IN_ROW)[2]}"] = part.text
        entity = layout.entity_at(target) if row else ""
        return Touch(verb, control, target, entity, given, _by_itself(frame, action, target))

    def offers(self, touch: Touch) -> dict[str, str]:
        """All that the action may carry to the next page, the nearest source first."""
        offers = dict(touch.given)
        for frame in reversed(self.stack):
            offers = offers | frame.offers | offers
        return offers

    def about(self, touch: Touch) -> list[str]:
        return [*self.front.address[1:], *filter(None, [touch.entity])]

    def facts(self, frame: Frame) -> list[dict[str, str]]:
        """The state that may explain why an action has two outcomes, the likeliest kind first.

        Texts with digits are left out: a clock tells two recordings apart, and explains nothing."""
        cells, inputs = frame.cells, frame.layout.inputs
        widgets = {p: cells[p] if p.endswith(TICK) else "filled" if cells[p] else "empty" for p in inputs}
        widgets["list"] = "filled" if frame.layout.rows else "empty"
        route = {"opened by": frame.opener, "over": self.stack[-2].page if len(self.stack) > 1 else ""}
        elsewhere = {
            f"{address[0]} {place}": value
            for address, held in self.memory.items()
            for place, value in held.items()
            if place.endswith(TICK)
        }
        words = {
            place: text
            for place, text in cells.items()
            if IN_ROW not in place and place not in inputs and not any(map(str.isdigit, text))
        }
        return [route, widgets, elsewhere, words | {"variant": frame.layout.screen.page}]

    def open_frame(self, screen: Screen) -> Frame | None:
        """The open page that this screen is a view of."""
        page = self.page_of(screen)
        return next((f for f in self.stacks.get(screen.package, []) if f.page == page), None)

    def frame_for(self, layout: Layout, touch: Touch | None) -> Frame:
        """The page as it would open or come back, with what it remembers."""
        screen = layout.screen
        if frame := self.open_frame(screen):
            address, opener, given, unfiltered = frame.address, frame.opener, frame.given, frame.unfiltered
        elif touch:
            # A tab stays in sight, so it is no entity that was opened.
            opened = touch.entity and not any(p.startswith(touch.entity + IN_ROW) for p in layout.cells)
            address = (self.page_of(screen), *self.front.address[1:], *([touch.entity] if opened else []))
            opener = f"{touch.verb} {touch.control.kind} {'' if opened else touch.control.label}".strip()
            given, unfiltered = {k: v for k, v in touch.given.items() if k.startswith(ROW)}, None
        else:
            address, opener, given, unfiltered = (self.page_of(screen),), "", {}, None
        held = self.memory.get(address, {})
        cells = {place: held.get(place, value) for place, value in layout.cells.items()}
        return Frame(address, layout, cells, opener, given, unfiltered)

    def show(self, frame: Frame) -> None:
        """Bring a page to the front, and close those that were opened from it."""
        self.app = frame.layout.screen.package
        stack = self.stacks.setdefault(self.app, [])
        depth = next((n for n, below in enumerate(stack) if below.page == frame.page), len(stack))
        for closed in stack[depth + 1 :]:
            self._close(closed)
        stack[depth:] = [frame]
        self.memory.setdefault(frame.address, {}).update(frame.cells)
        first = self.at_first.setdefault(frame.address, {})
        for place in frame.layout.inputs:
            first.setdefault(place, frame.cells[place])

    def _close(self, frame: Frame) -> None:
        """A closed page keeps its switches and settings. A dialog or a form keeps nothing."""
        held, first = self.memory.pop(frame.address, {}), self.at_first.get(frame.address, {})
        if not is_form(frame.layout):
            self.memory[frame.address] = {place: held[place] for place in first if place in held}
        else:
            self.at_first.pop(frame.address, None)

    def changed_inputs(self) -> Iterator[tuple[Address, str, str]]:
        for address, first in self.at_first.items():
            held = self.memory.get(address, {})
            yield from ((address, p, held[p]) for p, value in first.items() if held.get(p, value) != value)


def variant(screen: Screen) -> str:
    """A menu consists of rows, which `Screen.page` takes for data. Its window tells that it is open."""
    return f"{screen.page}.{len(screen.app_windows)}"


def resemble(one: Screen, other: Screen) -> bool:
    """Whether two screens share most of their frame, as the tabs of a window or two ends of a long page do."""
    shared, most = len(one.frame & other.frame), max(len(one.frame), len(other.frame))
    return one.package == other.package and is_dialog(one) == is_dialog(other) and 3 * shared >= 2 * most


def is_form(layout: Layout) -> bool:
    return is_dialog(layout.screen) or any(layout.holders[place].role == "field" for place in layout.inputs)


def is_dialog(screen: Screen) -> bool:
    """Some dumps hold a dialog without the page behind it. Android's ids then tell."""
    return len(screen.app_windows) > 1 or any(name in _DIALOG_IDS for _, name in screen.frame)
