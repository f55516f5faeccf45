"""The values of a workflow that a task may change, and how each one enters the world."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Literal

from skillkit import slots
from skillkit.slots import Value
from skillkit.ui.element import Element
from skillkit.ui.ownership import plain
from skillkit.ui.widgets import widget_around
from skillkit_runtime.agent.naming import unused_name
from skillkit_runtime.worlds.rebuilt.layout import Layout
from skillkit_runtime.worlds.rebuilt.model import AppModel, Move, Workflow
from skillkit_runtime.worlds.rebuilt.renaming import made_up


@dataclass(frozen=True)
class Argument:
    value: Value
    kind: Literal["entity", "typed", "fixed"]
    """An entity takes another name in the launch state. A fixed value was set in a way that does not rebind."""
    field: Element | None = None

    def sample(self, rng: Random, *, any_name: bool = False) -> Value:
        """Another value of its kind, or the same where the world knows no other."""
        if self.field and self.field.role == "select" and self.field.hint:
            return rng.choice(self.field.hint.split(" | "))
        if self.kind == "fixed" or (self.field and self.field.role != "field"):
            return self.value
        texts = slots.texts_of(self.value)
        # Everyday words in a row may be the app's own, such as the name of a setting.
        new = [
            text if self.kind == "entity" and not any_name and plain(text) else made_up(text, lambda _: rng)
            for text in texts
        ]
        return new if isinstance(self.value, list) else new[0]


def _targets(model: AppModel, workflow: Workflow) -> Iterator[tuple[Move, Layout, Element]]:
    for move in workflow.moves:
        layout = model.layout(move.view)
        target = layout.screen.at(*move.action.point) if move.action.point else None
        if target and move.action.type != "scroll":
            yield move, layout, target


def _named_in_instruction(model: AppModel, workflow: Workflow) -> dict[str, Value]:
    """A plain recording has no arguments. What it typed or opened, and its instruction says, stands for them."""
    found: dict[str, Value] = {}
    for move, layout, target in _targets(model, workflow):
        texts = [move.action.text] if move.action.type == "type" else layout.entity_at(target).split(" | ")
        text = next((text for text in texts if slots.occurs(text, workflow.instruction)), None)
        if text and text in workflow.instruction and text not in found.values():
            found[unused_name("text" if move.action.type == "type" else "item", found)] = text
    return found


def arguments_of(model: AppModel, workflow: Workflow) -> dict[str, Argument]:
    targets = list(_targets(model, workflow))

    def argument(value: Value) -> Argument:
        texts = [] if isinstance(value, bool) else slots.texts_of(value)
        if texts and all(
            any(slots.occurs(text, layout.entity_at(e)) for _, layout, e in targets) for text in texts
        ):
            return Argument(value, "entity")
        for move, _, target in targets:
            typed = texts and all(
                text in move.action.text and slots.occurs(text, move.action.text) for text in texts
            )
            if typed and widget_around(target) in (None, target):
                return Argument(value, "typed", target)
        return Argument(value, "fixed")

    return {
        name: argument(v) for name, v in (workflow.args or _named_in_instruction(model, workflow)).items()
    }
