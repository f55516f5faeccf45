"""One demonstration's acts as steps, with each value and each choice traced to where it came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from skillkit import slots
from skillkit.skill.flow import FlowStep
from skillkit.skill.privacy import Privacy
from skillkit.slots import ANYTHING, Value, Values
from skillkit.ui import widgets
from skillkit.ui.element import Element
from skillkit.ui.locator import Locator
from skillkit.ui.ownership import WORD, in_menu, plain
from skillkit.ui.screen import Screen
from skillkit.ui.traits import path_of
from skillkit_runtime.agent.flows.acts import Act
from skillkit_runtime.agent.flows.inference import slot_name, unused_name
from skillkit_runtime.agent.words import mentions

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

    def finds(self, sighting: Sighting) -> Element | None:
        usable = [
            loc
            for loc in self.locators
            if all(set(slots.names(t)) <= set(sighting.values) for t in loc.templates)
        ]
        return next(
            filter(None, (locator.find(sighting.screen, sighting.values) for locator in usable)), None
        )

    def for_model(self) -> Line:
        """The same step, left to a model."""
        if self.step.do == "model":
            return self
        names = (text for locator in self.locators for text in locator.templates if ANYTHING not in text)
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


def locate(screen: Screen, element: Element, values: Values, wording: Callable[[str], str | None]) -> Locator:
    """A locator that holds no more of the screen's text than it uses."""
    locator = Locator.learn(screen, element, values, wording)
    return locator if any("near" in way for way in locator.by) else locator.model_copy(update={"near": None})


def is_search(element: Element) -> bool:
    return (
        re.search("search|query|find|搜索", f"{element.id} {element.label} {element.class_name}".lower())
        is not None
    )


class Tracer:
    def __init__(self, instruction: str, values: Values, privacy: Privacy) -> None:
        self._instruction, self._privacy = instruction, privacy
        self.values: dict[str, Value] = dict(values)
        self._items = next((value for value in values.values() if isinstance(value, list)), [])
        self._judging = mentions(" ".join(slots.parts(slots.slotted(instruction, values))[::2]), "judging")
        self._lines: list[Line] = []

    def trace(self, acts: Sequence[Act], end: Screen, answer: str | None) -> tuple[list[Line], str | None]:
        """The lines, and the template of the answer."""
        for act in acts:
            if act.step.handover:
                task = self._privacy.scrub(act.step.handover)
                self._lines.append(Line(FlowStep(do="handover", value=task), [self._sighting(act.screen)]))
            line = self._line(act, last=act is acts[-1] and not answer)
            self._lines.append(line)
        if not answer:
            return self._lines, None
        name = unused_name("answer", self.values)
        scrolled = bool(acts) and acts[-1].after.state != end.state
        if self._judging or not self._read(answer, name, end, scrolled=scrolled):
            step = FlowStep(do="model", value="Work out the answer that the task asks for.", into=name)
            self._lines.append(Line(step, [self._sighting(end)]))
            self.values[name] = answer
        return self._lines, f"{{{name}}}"

    def _sighting(self, screen: Screen, element: Element | None = None) -> Sighting:
        return Sighting(screen, element, dict(self.values))

    def _wording(self, text: str) -> str | None:
        return self._privacy.wording(text, self.values)

    def _line(self, act: Act, *, last: bool) -> Line:
        item = self._item_of(act)
        if item:
            self.values[ITEM] = item
        fields: dict[str, object] = {"do": act.do, "irreversible": act.step.irreversible}
        if act.do in ("launch", "type", "set") or (act.target and act.target.texts and act.do == "tap"):
            fields["irreversible"] = act.step.irreversible or None
        if act.do in ("launch", "key", "swipe"):
            fields["value"] = slots.escape(act.text)
        if act.do in ("push", "pull"):
            action = act.step.action
            fields |= {
                "file": slots.slotted(action.file, self.values),
                "path": slots.slotted(action.path, self.values),
            }
        line = Line(FlowStep.model_construct(**fields), [], item=item)  # type: ignore[arg-type]
        traced = act.do not in ("type", "set") or self._trace_text(act, line)
        line.seen.append(self._sighting(act.screen, act.target))
        if act.target:
            traced &= self._trace_target(act, act.target, line, last=last)
        elif act.do in ("tap", "long_press", "type"):
            traced = False
        if act.do in ("push", "pull"):
            traced = slots.parts(str(line.step.file))[::2] == ["", ""]
        return line if traced and not act.step.judged else line.for_model()

    def _item_of(self, act: Act) -> str | None:
        holder = act.target and (act.screen.rows.around(act.target) or act.target)
        texts = [act.text, *(text for part in (holder.walk() if holder else ()) for text in part.own_texts)]
        named = [
            item for item in self._items if any(item in text and slots.occurs(item, text) for text in texts)
        ]
        return max(named, key=len, default=None)

    def _trace_text(self, act: Act, line: Line) -> bool:
        """Whether the text comes from arguments, from the screen, or may be a fixed part of the task."""
        target, update = act.target, dict[str, object]()
        if act.do == "type" and target and target.entered and not is_search(target):
            update["replace"] = True
        if act.step.secret or not target:
            line.step = line.step.model_copy(update={**update, "secret": act.step.secret})
            return True
        if target.toggle:
            same = (
                n
                for n, v in self.values.items()
                if not isinstance(v, list)
                and widgets.same_value(slots.as_text(v), act.text)
                and slots.as_text(v) not in target.texts
            )
        else:
            same = (
                n
                for n, v in self.values.items()
                if slots.as_text(v) == act.text
                or (act.do == "set" and widgets.same_value(slots.as_text(v), act.text))
            )
        name = next(same, None)
        template = (
            f"{{{name}}}"
            if name
            else slots.escape(act.text)
            if target.toggle
            else slots.slotted(act.text, self.values)
        )
        own_words = " ".join(slots.parts(template)[::2])
        if WORD.search(own_words) and not target.toggle and not act.step.judged:
            name = unused_name(slot_name(target, "value"), self.values)
            if self._read(act.text, name, act.screen, typed_into=target):
                template = f"{{{name}}}"
            elif act.step.by in ("model", "host") and not slots.occurs(act.text, self._instruction):
                return False
            else:
                line.doubt = f'Always {act.do} "{template}" here?'
                line.needs_person = (
                    self._judging
                    or bool(re.search(r"\d", own_words))
                    or self._privacy.quotes_screen(own_words)
                )
        line.step = line.step.model_copy(update={**update, "value": template})
        return True

    def _trace_target(self, act: Act, target: Element, line: Line, *, last: bool) -> bool:
        """Whether an argument, a value read, or the app itself says which element it is."""
        screen = act.screen
        locator = locate(screen, target, self.values, self._wording)
        in_list = act.scrolled or locator.picks or any(above.scrollable for above in target.ancestors())
        scroll = (act.scrolled if act.scrolled != "up" else None) or ("down" if in_list else None)
        line.step = line.step.model_copy(update={"target": UNNAMED, "scroll": scroll})
        line.locators = [locator]
        if locator.picks or act.do == "type":
            return target in locator.matches(screen, self.values)
        if locator.find(screen, self.values) is not target or target.bounds.area > screen.bounds.area / 2:
            return False
        named = locator.label not in (None, ANYTHING) and self._shares_word(target.label)
        row = screen.rows.around(target)
        data = (
            row is not None and not in_menu(screen, target) and (act.do != "set" or target.toggle is not None)
        )
        among_many = data or len(self._look_alikes(target)) > 2
        if self._judging and among_many and not named and not self._is_command(target, screen):
            return False
        nameless_row = (
            data
            and not locator.near
            and (locator.label in (None, ANYTHING) or (row and _first_text(row) not in target.texts))
        )
        if nameless_row or (locator.place and locator.label == ANYTHING):
            return self._offer_content(act, target, line)
        if among_many and not named and (last or target.toggle) and not self._is_command(target, screen):
            line.doubt = f'Always choose "{target.label or target.id}" here?'
        return True

    def _offer_content(self, act: Act, target: Element, line: Line) -> bool:
        """A person may approve that a row's own text goes into the skill."""
        locator = locate(act.screen, target, self.values, slots.escape)
        line.locators = [locator]
        line.doubt, line.needs_person = (
            f"Always choose {' / '.join(locator.templates)}, and keep that text in the skill?",
            True,
        )
        return bool(locator.templates) and not locator.place

    def _shares_word(self, label: str) -> bool:
        said = {word[:5].casefold() for word in WORD.findall(self._instruction)}
        return any(
            word[:5].casefold() in said for word in WORD.findall(label) if len(word) > 2 or len(label) < 4
        )

    @staticmethod
    def _is_command(target: Element, screen: Screen) -> bool:
        row = screen.rows.around(target)
        own = row is None or _first_text(row) in target.texts
        return own and any(
            mentions(target.label, meaning) for meaning in ("irreversible", "committing", "agreeing")
        )

    @staticmethod
    def _look_alikes(target: Element) -> list[Element]:
        """Siblings that nothing but their text tells apart."""
        siblings = target.parent.children if target.parent else []
        stem = re.sub(r"\d", "", target.id)
        return [
            e
            for e in siblings
            if e.tappable and path_of(e) == path_of(target) and re.sub(r"\d", "", e.id) == stem
        ]

    def _read(
        self, text: str, name: str, now: Screen, *, typed_into: Element | None = None, scrolled: bool = False
    ) -> bool:
        """Insert a step that reads `text` from the latest screen that showed it. False if none did."""
        if text in self._privacy.labels or len(text.strip()) < (2 if typed_into else 1):
            return False
        screens = [*(line.seen[0].screen for line in self._lines), now]
        for position in reversed(range(len(screens))):
            if line := self.reading(screens[position], name, text, typed_into=typed_into, scrolled=scrolled):
                self._lines.insert(position, line)
                self.values[name] = text
                for later in self._lines[position + 1 :]:
                    later.seen = [Sighting(s.screen, s.element, {**s.values, name: text}) for s in later.seen]
                return True
        return False

    def reading(
        self,
        screen: Screen,
        name: str,
        text: str,
        *,
        typed_into: Element | None = None,
        scrolled: bool = False,
    ) -> Line | None:
        """The step that gets `text` from this screen, if it shows there and this episode did not type it."""
        typed = {
            slots.fill(line.step.value, line.seen[0].values)
            for line in self._lines
            if line.step.do == "type" and line.step.value
        }
        lines = [
            self._reading(screen, element, shown, name, text, scrolled)
            for element in screen.elements
            for shown in (*element.own_texts, slots.tidy(element.entered))
            if element is not typed_into
            and shown not in typed
            and slots.tidy(text) in shown
            and slots.occurs(text, shown)
        ]
        return min(lines, key=lambda line: line.step.do == "model", default=None)

    def _reading(
        self, screen: Screen, element: Element, shown: str, name: str, text: str, scrolled: bool
    ) -> Line:
        slot = f"{{{name}}}"
        pattern = self._privacy.wording(shown, {**self.values, name: slots.tidy(text)}) or ANYTHING

        def wording(seen: str) -> str | None:
            if seen == shown:
                return None if pattern == slot else pattern.replace(slot, ANYTHING)
            is_caption = plain(seen) and (seen.endswith(":") or seen.isalpha())
            return self._wording(seen) or (slots.escape(seen) if is_caption else None)

        locator = locate(screen, element, self.values, wording)
        scroll = "down" if scrolled or any(above.scrollable for above in element.ancestors()) else None
        step = FlowStep(
            do="read", target=UNNAMED, into=name, value=None if pattern == slot else pattern, scroll=scroll
        )
        line = Line(step, [self._sighting(screen, element)], [locator])
        anonymous = locator.label in (None, ANYTHING) and not locator.near
        guessed = anonymous and (
            screen.rows.around(element) is not None or ("id" not in locator.by and element.role != "field")
        )
        judged = self._judging and screen.rows.around(element) is not None and not locator.picks
        sound = ANYTHING not in pattern and slot in pattern and locator.find(screen, self.values) is element
        return line if sound and not guessed and not judged else line.for_model()


def _first_text(row: Element) -> str:
    return next((text for part in row.walk() for text in part.own_texts), "")
