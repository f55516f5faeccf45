"""The one notion of "the same element".

Learning tries each way of recognising an element, such as by its label or by its id and neighbour, and keeps
the ways that single it out on that screen. So a rival that was in sight can never stand in for it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from skillkit import slots
from skillkit.slots import ANYTHING, Values
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit.ui.traits import (
    Kind,
    container_id,
    id_reworded,
    kind_of,
    names_of,
    neighbours,
    path_of,
    reworded,
)

Wording = Callable[[str], str | None]
"""Gives the template to store for a text on screen, or None if it must not be stored."""

_TRAIT = "(label|similar|id|near|path|place)"
_PLACE = r"^(\d+) of (\d+) at (\d+)% (\d+)%$"
_DRIFT_PERCENT = 6

# Strongest first.
_LABELLED = ("label", "label+id", "label+near", "label+path", "id", "id+near", "similar+path")
_UNLABELLED = ("id", "id+near", "label+near")
_FROM_ARGUMENT = ("label+id", "label+path", "label+id+path", "label+near")


class Locator(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    role: Kind | None = None
    label: str | None = Field(
        default=None,
        description="A text on the element. With a {slot} it must match exactly. {*} stands for any further words.",
    )
    id: str | None = None
    near: str | None = Field(default=None, description="A text in the same row, or the caption beside it.")
    any_case: bool = Field(
        default=False, description="Whether a slot's value may appear in another letter case."
    )
    within: str | None = Field(
        default=None,
        description="An id above it. While that one is still there, "
        "an unlabelled element with a new id is another one.",
    )
    path: str | None = None
    place: Annotated[str, Field(pattern=_PLACE)] | None = Field(
        default=None, description="Its rank among its look-alikes, and where its centre lies on the screen."
    )
    by: list[Annotated[str, Field(pattern=rf"^{_TRAIT}(\+{_TRAIT})*$")]] = Field(
        default=[],
        description="The combinations that identify it, tried in turn. Left out, all that is given must agree.",
    )

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.role or self.label or self.id or self.near):
            raise ValueError("a locator needs a role, label, id or near")
        return self

    @property
    def templates(self) -> list[str]:
        return [text for text in (self.label, self.near) if text]

    @property
    def picks(self) -> bool:
        """Whether a value chooses the element."""
        return any(slots.names(text) for text in self.templates)

    def find(self, screen: Screen, values: Values | None = None) -> Element | None:
        """The element, or None unless exactly one fits."""
        found = self.matches(screen, values)
        return found[0] if len(found) == 1 else None

    def matches(self, screen: Screen, values: Values | None = None) -> list[Element]:
        """All elements that fit equally well."""
        search = _Search(self, screen, values or {})
        given = "+".join(name for name in ("label", "id", "near", "path", "place") if getattr(self, name))
        found = next(filter(None, map(search.by, self.by or [given])), [])
        if not self.picks:
            for trait in ("id", "near", "path"):
                found = (len(found) > 1 and search.agreeing(trait, found)) or found
        return found

    @classmethod
    def learn(
        cls, screen: Screen, element: Element, values: Values | None = None, wording: Wording = slots.escape
    ) -> Locator:
        """A locator for `element`. Where nothing that may be stored tells it from a rival, it finds nothing."""
        values = values or {}
        base = cls(role=kind_of(element), within=container_id(element), path=path_of(element))
        base = _with_label(base, screen, element, values, wording)
        base = _with_neighbour(base, screen, element, values, wording)
        search = _Search(base, screen, values)
        ways: Sequence[str] = (
            _FROM_ARGUMENT if slots.names(base.label or "") else _LABELLED if base.label else _UNLABELLED
        )
        if base.label == ANYTHING:
            ways = _UNLABELLED
        row = screen.rows.around(element)
        # Every row has such a control, so the row must be named even where only one shows.
        if base.near and (
            slots.names(base.near) or (row and row is not element and not screen.rows.named_by(element))
        ):
            ways = tuple(way if "near" in way else f"{way}+near" for way in ways)
        by: list[str] = []
        for way in ways:
            if any(set(kept.split("+")) <= set(way.split("+")) for kept in by) or search.by(way) != [element]:
                continue
            # A caption can pass to the next control when this one goes.
            if "near" not in way or not _Search(base, screen.rewritten(without=element), values).by(way):
                by.append(way)
        if not base.picks and all("id" in way for way in by) and element in search.twins:
            return base.model_copy(update={"by": [*by, "label+place"], "place": search.place_of(element)})
        # With a value that several rows show, the locator stays ambiguous instead of freezing a position.
        tied = [way for way in ways if element in search.by(way)]
        finds_no_other = "label+place" if search.by(ways[0]) else ways[0]
        return base.model_copy(update={"by": by or tied[:1] or [finds_no_other]})


def _shared_id(holder: Element) -> str | None:
    """The id that any value would be shown under. One with a number, or unlike its siblings', is this value's."""
    siblings = holder.parent.children if holder.parent else []
    among_choices = holder.tappable and any(
        e.tappable and e.id != holder.id and path_of(e) == path_of(holder) for e in siblings
    )
    return None if among_choices or re.search(r"\d", holder.id) else holder.id


def _with_label(base: Locator, screen: Screen, element: Element, values: Values, wording: Wording) -> Locator:
    holders = {text: part for part in reversed(element.owned) for text in part.own_texts}
    own_id = element.id or next((part.id for part in element.parts if part.id), None)
    options = []
    for text in names_of(element):
        if template := wording(text):
            holder = holders.get(text, element)
            name = _shared_id(holder) if slots.names(template) else element.id or holder.id or own_id
            update = {
                "label": template,
                "id": name or None,
                "any_case": not slots.fits(template, text, values),
            }
            options.append(base.model_copy(update=update))
    unworded = base.model_copy(update={"label": ANYTHING if names_of(element) else None, "id": own_id})
    return min(
        options, key=lambda o: (not o.picks, len(_Search(o, screen, values).twins) > 1), default=unworded
    )


def _with_neighbour(
    base: Locator, screen: Screen, element: Element, values: Values, wording: Wording
) -> Locator:
    around = _Search(base, screen, values).around
    elsewhere = {text for twin, texts in around.items() if twin is not element for text in texts}
    among_others = len(around) > 1 or screen.rows.around(element) is not None
    options = [(wording(text), text) for text in around.get(element, []) if text not in elsewhere]
    usable = [
        (template, text)
        for template, text in options
        if template and (among_others or not slots.names(template))
    ]
    if base.picks and len(around) == 1:
        # The label is enough, unless another value says whose row it must be.
        own = set(slots.names(base.label or ""))
        usable = [option for option in usable if set(slots.names(option[0])) - own]
    if not usable:
        return base
    template, text = min(usable, key=lambda option: not slots.names(option[0]))
    return base.model_copy(
        update={"near": template, "any_case": base.any_case or not slots.fits(template, text, values)}
    )


class _Search:
    """One locator held against one screen."""

    def __init__(self, locator: Locator, screen: Screen, values: Values) -> None:
        self.locator, self.screen, self.values = locator, screen, values
        self.pool = [
            element
            for element in (screen.elements if locator.role else screen.numbered)
            if locator.role in (None, kind_of(element)) and element.bounds.area
        ]
        self.twins = [element for element in self.pool if self._labelled_alike(element)]
        self._around: dict[Element, list[str]] | None = None

    @property
    def around(self) -> dict[Element, list[str]]:
        if self._around is None:
            self._around = neighbours(self.screen, self.twins)
        return self._around

    def by(self, way: str) -> list[Element]:
        traits = way.split("+") if way else []
        found = self.twins if "label" in traits else self.pool
        for trait in traits:
            found = self.agreeing(trait, found)
        return [element for element in found if "id" in traits or not self._displaced(element)]

    def agreeing(self, trait: str, elements: Sequence[Element]) -> list[Element]:
        test: Callable[[Element], bool] = getattr(self, f"_{trait}")
        return [element for element in elements if test(element)]

    def place_of(self, element: Element) -> str:
        rank, count, across, down = self._position(element)
        return f"{rank} of {count} at {across}% {down}%"

    def _fits(self, template: str, text: str) -> bool:
        any_case = self.locator.any_case or not slots.names(template)
        return slots.fits(template, text, self.values, any_case=any_case)

    def _labelled_alike(self, element: Element) -> bool:
        label, names = self.locator.label, names_of(element)
        if label is None:
            return not names or (not self.locator.by and not self.locator.path)
        return any(self._fits(label, name) for name in names)

    def _label(self, element: Element) -> bool:
        return element in self.twins

    def _similar(self, element: Element, *, same_id: bool = False) -> bool:
        label = self.locator.label or ""
        return not slots.names(label) and any(
            reworded(label, name, same_id=same_id) for name in names_of(element)
        )

    def _id(self, element: Element) -> bool:
        label, parts = self.locator.label, element.parts
        if label and slots.names(label):
            parts = tuple(part for part in parts if any(self._fits(label, text) for text in part.own_texts))
        if not self.locator.id or all(part.id != self.locator.id for part in (element, *parts)):
            return False
        # The same id under another label may be another action: Play has become Pause.
        return (
            not label or not names_of(element) or self._label(element) or self._similar(element, same_id=True)
        )

    def _near(self, element: Element) -> bool:
        near = self.locator.near
        return near is not None and any(self._fits(near, text) for text in self.around.get(element, []))

    def _path(self, element: Element) -> bool:
        return path_of(element) == self.locator.path

    def _position(self, element: Element) -> tuple[int, int, int, int]:
        alike = [twin for twin in self.twins if path_of(twin) == path_of(element)]
        x, y = element.bounds.centre
        return (
            alike.index(element) + 1,
            len(alike),
            100 * x // (self.screen.width or 1),
            100 * y // (self.screen.height or 1),
        )

    def _place(self, element: Element) -> bool:
        if not (self.locator.place and element in self.twins and self._path(element)):
            return False
        rank, count, across, down = map(int, re.findall(r"\d+", self.locator.place))
        now = self._position(element)
        return (rank, count) == now[:2] and max(abs(across - now[2]), abs(down - now[3])) <= _DRIFT_PERCENT

    def _displaced(self, element: Element) -> bool:
        """Whether the ids say that this is another element, where no fixed label says otherwise."""
        locator = self.locator
        fixed_label = locator.label not in (None, ANYTHING) and not slots.names(locator.label or "")
        if not locator.id or fixed_label or self._id(element) or id_reworded(locator.id, element.id):
            return False
        witness = locator.id if slots.names(locator.label or "") else locator.within
        return any(other.id in (locator.id, witness) for other in self.screen.elements)
