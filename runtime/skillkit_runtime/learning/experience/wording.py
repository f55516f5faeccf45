"""Steps and screens in words that hold for any task: the app's own labels, and none of the user's values."""

import zlib
from collections.abc import Iterable

from skillkit import slots
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.acts import finger
from skillkit_runtime.agent.flows.context import privacy_of
from skillkit_runtime.traces.trace import Episode, Step, Trace

ASKED = "the item that the task names"
DONE = "done"
_NODES = 500


def _number(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode(errors="replace"))


def signature(screen: Screen) -> frozenset[int]:
    """The visible nodes by role, id and text. A row's text and a field's value are data, and are left out."""
    nodes = (
        _number(
            e.role,
            e.id,
            ()
            if screen.rows.around(e)
            else (tuple(map(str.casefold, e.own_texts)), bool(e.entered), e.checked),
        )
        for e in screen.elements[:_NODES]
        if e.id or e.own_texts or e.tappable
    )
    return frozenset(nodes)


def trail(steps: list[Step]) -> int:
    """Stands for the last two steps, whatever values they had."""
    return _number([(step.action.type, step.screen.page) for step in steps[-2:]])


class Wording:
    def __init__(self, trace: Trace, episode: Episode, *, for_this_task: bool = False) -> None:
        """Words `for_this_task` say which item it names, and must not reach another task."""
        self._instruction, self._for_this_task = trace.instruction, for_this_task
        self._values = [slots.as_text(value) for value in slots.single(trace.args).values()]
        self._values += [step.action.text for step in episode.steps if step.action.text]
        self._labels = privacy_of(trace.instruction, trace.args, [episode], trace.apps).labels

    def step(self, step: Step) -> str:
        action = step.action
        if action.type == "launch":
            return f"launch {action.app.partition('?')[0] if '/' not in action.app else 'the site'}"
        if action.type in ("key", "scroll"):
            return f"{action.type} {action.key if action.type == 'key' else action.direction}"
        if action.type in ("push", "pull"):
            return f"{action.type} the file"
        verb = {"type": "type into", "swipe": f"swipe {finger(action)} on"}.get(action.type, action.type)
        return f"{verb.replace('_', ' ')} {self.element(step.screen, step.target)}"

    def element(self, screen: Screen, element: Element | None) -> str:
        if element is None or screen.is_backdrop(element):
            return "the screen"
        row = screen.rows.around(element)
        is_row = screen.rows.named_by(element) and element.role != "field"
        own = self._own(element.label) and not (is_row and self._asks_for(element.label))
        if not own and (asked := self._asked(element.texts)):
            return asked
        name = f'"{element.label}"' if own else "" if is_row or not element.id else f'"#{element.id}"'
        around = [text for e in row.walk() for text in e.own_texts] if row and not is_row else []
        beside = self._asked(text for text in around if not self._own(text))
        return (name or f"another {'item' if row else element.role}") + (beside and f" beside {beside}")

    def facts(self, screen: Screen) -> frozenset[str]:
        """What a step may have depended on."""
        found = set[str]()
        for element in screen.numbered:
            if element.role == "field" and element.entered:
                found.add(f"{self.element(screen, element)} is filled in")
            elif element.tappable and (toggle := element.toggle):
                found.add(f"{self.element(screen, element)} is {'on' if toggle.checked else 'off'}")
            elif not screen.rows.around(element) and element.role != "field":
                if self._own(element.label):
                    found.add(f'"{element.label}" is shown')
                elif not element.tappable and self._asks_for(element.label):
                    found.add(f"{ASKED} is open")
        return frozenset(fact for fact in found if not fact.startswith("another "))

    def _own(self, text: str) -> bool:
        quoted = any(f"{mark}{text}" in self._instruction for mark in "\"“'「")
        return text in self._labels and not quoted and not any(_holds(text, value) for value in self._values)

    def _asked(self, texts: Iterable[str]) -> str:
        text = next(filter(self._asks_for, texts), "")
        return text and (f'"{text}"' if self._for_this_task else ASKED)

    def _asks_for(self, text: str) -> bool:
        return _holds(self._instruction, text) or any(_holds(text, value) for value in self._values)


def _holds(text: str, part: str) -> bool:
    return len(part) > 1 and part.casefold() in text.casefold() and slots.occurs(part, text)
