"""A flow in the making: steps that still carry the screens on which they were seen."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from skillkit import slots
from skillkit.skill.flow import FlowStep
from skillkit.slots import ANYTHING, Values
from skillkit.ui.element import Element
from skillkit.ui.locator import Locator
from skillkit.ui.screen import Screen

ITEM = "item"
UNNAMED = "?"
"""Stands for a locator's name until the flow is assembled."""


@dataclass(frozen=True)
class Sighting:
    """Where a step was seen to happen."""

    screen: Screen
    element: Element | None
    values: Values


@dataclass
class Line:
    """A step of a flow in the making."""

    step: FlowStep
    seen: list[Sighting]
    locators: list[Locator] = field(default_factory=list)
    openers: list[Line] = field(default_factory=list)
    pager: Line | None = None
    doubt: str = ""
    """A question. Unless a person says yes or a second demonstration agrees, the step goes to the model."""
    needs_person: bool = False
    """Agreement is not enough, since the step would keep private or dated text."""
    item: str | None = None
    """The item of a list argument that the step names."""
    body: list[Line] = field(default_factory=list)
    between: list[Line] = field(default_factory=list)

    @property
    def picks(self) -> bool:
        return any(locator.picks for locator in self.locators)

    @property
    def label_slots(self) -> set[str]:
        return {name for locator in self.locators for name in slots.names(locator.label or "")}

    def finds(self, sighting: Sighting) -> Element | None:
        usable = [
            loc
            for loc in self.locators
            if all(set(slots.names(t)) <= set(sighting.values) for t in loc.templates)
        ]
        return next(
            filter(None, (locator.find(sighting.screen, sighting.values) for locator in usable)), None
        )

    def change(self, **fields: object) -> None:
        self.step = self.step.model_copy(update=fields)

    def for_model(self) -> Line:
        """The same step, left to a model."""
        if self.step.do == "model":
            return self
        names = (locator.label or "" for locator in self.locators if locator.label != ANYTHING)
        name = next(names, "") if self.step.do in ("type", "set") else ""
        jobs = {
            "type": "Type what the task calls for" + (f' into "{name}".' if name else "."),
            "set": "Set what the task calls for" + (f' at "{name}".' if name and not self.doubt else "."),
            "read": f"Find what the task needs as its {str(self.step.into).replace('_', ' ')}.",
        }
        job = jobs.get(self.step.do, "Make the choice that the task calls for here.")
        step = FlowStep(
            do="model", value=job, into=self.step.into, irreversible=self.step.irreversible or None
        )
        return Line(step, self.seen)


def alike(a: Line, b: Line) -> bool:
    """Whether two lines do the same thing, each with its own demonstration's values."""
    if a.step.do == "model" or b.step.do == "model":
        first, second = a.seen[0], b.seen[0]
        return (
            a.step.into == b.step.into
            and first.screen.page == second.screen.page
            and a.for_model().step.value == b.for_model().step.value
        )
    if any(getattr(a.step, name) != getattr(b.step, name) for name in ("do", "value", "secret", "into")):
        return False
    if a.label_slots or b.label_slots:
        return bool(a.label_slots & b.label_slots)
    if not a.locators or a.step.into or slots.names(a.step.value or ""):
        return True
    return a.finds(b.seen[0]) is b.seen[0].element or b.finds(a.seen[0]) is a.seen[0].element


def locate(screen: Screen, element: Element, values: Values, wording: Callable[[str], str | None]) -> Locator:
    """A locator that holds no more of the screen's text than it uses."""
    locator = Locator.learn(screen, element, values, wording)
    return locator if any("near" in way for way in locator.by) else locator.model_copy(update={"near": None})


def is_search(element: Element) -> bool:
    names = f"{element.id} {element.label} {element.class_name}".lower()
    return re.search("search|query|find|搜索", names) is not None
