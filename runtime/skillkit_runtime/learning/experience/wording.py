"""Steps and screens in words that hold for any task: the app's own labels, and none of the user's values."""

import re
import zlib
from collections.abc import Iterable

from skillkit import slots
from skillkit.ui.element import Element
from skillkit.ui.ownership import in_menu, plain
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.acts import finger
from skillkit_runtime.agent.flows.context import privacy_of
from skillkit_runtime.traces.trace import Episode, Step, Trace

ASKED = "the item that the task names"
DONE = "done"
_NODES = 500
_LINK = re.compile(r"[/:@?]")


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


def names_on(screen: Screen) -> set[str]:
    """All by which a note may name something on it."""
    return {*screen.texts, *(f"#{element.id}" for element in screen.elements if element.id)}


class Wording:
    def __init__(self, trace: Trace, episode: Episode, *, for_this_task: bool = False) -> None:
        """Words `for_this_task` say which item it names, and must not reach another task."""
        self._instruction, self._for_this_task = trace.instruction, for_this_task
        self._values = [slots.as_text(value) for value in slots.single(trace.args).values()]
        self._values += [step.action.text for step in episode.steps if step.action.text]
        self._labels = privacy_of(trace.instruction, trace.args, [episode], trace.apps).labels
        self._on_the_web = trace.platform == "web"
        self.doubtful: set[str] = set()
        """The names so far that may be the user's after all: a chat's title, a to-do, a person on a button."""

    def step(self, step: Step) -> str:
        action = step.action
        if action.type == "launch":
            return f"launch {'the site' if self._on_the_web or _LINK.search(action.app) else action.app}"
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
        if own:
            self._weigh(screen, element)
        elif name and ":id/" not in element.resource_id:  # Only these are fixed when an app is built.
            self.doubtful.add(f"#{element.id}")
        around = row.all_texts if row and not is_row else []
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
                    self._weigh(screen, element)
                    found.add(f'"{element.label}" is shown')
                elif not element.tappable and self._asks_for(element.label):
                    found.add(f"{ASKED} is open")
        return frozenset(fact for fact in found if not fact.startswith("another "))

    def _weigh(self, screen: Screen, element: Element) -> None:
        control = element.class_name.endswith(("Button", "EditText")) and not screen.rows.named_by(element)
        fixed = control or element.label == element.description or in_menu(screen, element)
        if not (fixed and plain(element.label)) or self._asks_for(element.label):
            self.doubtful.add(element.label)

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
