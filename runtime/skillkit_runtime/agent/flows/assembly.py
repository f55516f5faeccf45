"""From merged lines to flow.yaml and locators.yaml: names for the locators, and checks that all demonstrations pass."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skillkit import slots
from skillkit.skill.flow import Check, FlowStep, Interruption, Locators
from skillkit.skill.privacy import Privacy
from skillkit.slots import ANYTHING
from skillkit.ui.element import Element
from skillkit.ui.locator import Locator
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.acts import with_next
from skillkit_runtime.agent.flows.checking import applies, failing
from skillkit_runtime.agent.flows.inference import unused_name
from skillkit_runtime.agent.flows.lines import Line, Sighting, locate

_MOST_TEXTS = 3


class Names:
    """The locators of one flow."""

    def __init__(self, stored: Locators | None = None) -> None:
        self._stored = stored or Locators(format=1)
        self._named = dict(self._stored.locators)

    @property
    def locators(self) -> Locators:
        return self._stored.model_copy(update={"locators": dict(self._named)})

    def add(self, alternatives: Sequence[Locator]) -> str:
        if known := next(
            (name for name, stored in self._named.items() if stored == list(alternatives)), None
        ):
            return known
        first = alternatives[0]
        hints = (
            re.findall(r"[^\W_]+", text or "") for text in (first.label, first.id, first.near, first.role)
        )
        name = unused_name("_".join(next(filter(None, hints), ["element"])[:3]).lower(), set(self._named))
        self._named[name] = list(alternatives)
        return name

    def extend(self, name: str, alternative: Locator) -> None:
        self._named[name] = [*self._named[name], *([alternative] * (alternative not in self._named[name]))]


def _fixed_texts(screen: Screen, privacy: Privacy) -> Iterator[tuple[Element, str]]:
    """The app's own words outside its controls and rows: titles, questions, confirmations."""
    for element in screen.elements:
        holder = next((above for above in (element, *element.ancestors()) if above.tappable), None)
        is_panel = holder is None or any(part.tappable for part in holder.walk() if part is not holder)
        if is_panel and not (element.tappable or screen.rows.around(element)):
            yield from (
                (element, text)
                for text in element.own_texts
                if text in privacy.labels and not re.search(r"\d", text)
            )


def interruption(
    names: Names, screen: Screen, button: Element, behind: Screen, privacy: Privacy
) -> Interruption | None:
    """A rule for the pop-up on `screen`, if it says something by which to know it."""
    known = [element for element, text in _fixed_texts(screen, privacy) if text not in behind.texts]
    tap = locate(screen, button, {}, lambda text: privacy.wording(text, {}))
    if not known or tap.find(screen) is not button or tap.label == ANYTHING:
        return None
    # An app may vary one sentence of a pop-up, so any of them will do. A single word would not.
    texts = sorted((element.label for element in known), key=len, reverse=True)
    when = [
        Locator(role="text", label=slots.escape(text))
        for text in texts
        if text == texts[0] or len(text.split()) > 2
    ]
    return Interruption(when=names.add(when), tap=names.add([tap]))


@dataclass(frozen=True)
class Ending:
    """How one demonstration ended."""

    before_effect: Sighting
    end: Sighting
    earlier: Sequence[Screen]


class Assembler:
    def __init__(self, privacy: Privacy) -> None:
        self.names, self._privacy = Names(), privacy
        self._settings: list[Check] = []
        self._launched = set[str]()

    def steps(self, lines: Sequence[Line]) -> list[FlowStep]:
        steps: list[FlowStep] = []
        for line, following in with_next(lines):
            step = self._step(line, following)
            if steps and step.do == steps[-1].do == "model" and not steps[-1].into:
                earlier = steps.pop()
                jobs = dict.fromkeys(re.split(r"(?<=\.) (?=[A-Z])", f"{earlier.value} {step.value}"))
                step = step.model_copy(
                    update={
                        "value": " ".join(jobs),
                        "irreversible": step.irreversible or earlier.irreversible,
                    }
                )
            steps.append(step)
        return steps

    def _step(self, line: Line, following: Line | None) -> FlowStep:
        fields = {name: getattr(line.step, name) for name in line.step.model_fields_set}
        if line.locators:
            fields["target"] = self.names.add(line.locators)
            fields["open"] = [self.names.add(opener.locators) for opener in line.openers]
        if line.step.do == "launch" and following and line.step.value not in self._launched:
            self._launched.add(str(line.step.value))
            fields["target"] = self._landmark(following)
        if line.step.do == "repeat":
            fields |= {"steps": self.steps(line.body), "between": self.steps(line.between)}
        if line.step.irreversible and line.step.do != "model":
            own = {text for locator in line.locators for text in locator.templates}
            shown = [check for check in self._shown(line.seen[0]) if check.shows not in own]
            fields["checks"] = (
                self._true_at(line.seen, self._settings) + self._true_at(line.seen, shown)[:_MOST_TEXTS]
            )
        if line.step.do in ("type", "set") and line.step.value and not line.step.optional:
            self._settings.append(Check(target=fields["target"], value=line.step.value))
        return FlowStep(**fields)

    def _landmark(self, first: Line) -> str | None:
        """Something by which to know the page on which an app's part of the flow starts."""
        first = first.body[0] if first.body else first
        if first.locators and not first.picks and not first.step.scroll and not first.step.optional:
            return self.names.add(first.locators)
        screen = first.seen[0].screen
        titles = [element for element, _ in _fixed_texts(screen, self._privacy)][:1]
        for element in (*titles, *(e for e in screen.elements if e.role == "list" and e.id)):
            locator = (
                Locator(role="text", label=slots.escape(element.label))
                if element in titles
                else Locator(role="list", id=element.id)
            )
            if all(locator.find(sighting.screen) for sighting in first.seen):
                return self.names.add([locator])
        return None

    def _shown(self, sighting: Sighting) -> list[Check]:
        """A check for each text on the screen that names a value, the shortest first."""
        # What scrolls along with the target may be out of view when the target is in it.
        areas = (
            [above for above in sighting.element.ancestors() if above.scrollable] if sighting.element else []
        )
        moving = set(areas[0].walk()) if areas else set()
        texts = (text for e in sighting.screen.elements if e not in moving for text in e.own_texts)
        worded = {self._privacy.wording(text, sighting.values): text for text in texts}
        exact = [
            t for t, text in worded.items() if t and slots.names(t) and slots.fits(t, text, sighting.values)
        ]
        return [Check(shows=template) for template in sorted(exact, key=len)]

    def _true_at(self, sightings: Sequence[Sighting], checks: Sequence[Check]) -> list[Check]:
        locators = self.names.locators
        return [
            check
            for check in dict.fromkeys(checks)
            if all(
                applies(check, locators, s.values) and not failing([check], locators, s.screen, s.values)
                for s in sightings
            )
        ]

    def final_checks(self, endings: Sequence[Ending], last: FlowStep) -> list[Check]:
        """Checks that hold at every end and, together, not before the effect. Empty if the screen shows none."""
        ends, befores, first = [e.end for e in endings], [e.before_effect for e in endings], endings[0]

        def brought_about(checks: Sequence[Check]) -> list[Check]:
            true = self._true_at(ends, checks)
            return [
                check for check in true if not any(self._true_at([before], [check]) for before in befores)
            ]

        fixed = [text for _, text in _fixed_texts(first.end.screen, self._privacy)]
        news = [
            Check(shows=slots.escape(text))
            for text in fixed
            if all(text not in s.texts for s in first.earlier)
        ]
        # What the same page showed earlier is there by chance.
        visits = [
            Sighting(s, None, e.end.values)
            for e in endings
            for s in e.earlier
            if s.frame <= e.end.screen.frame
        ]
        named = [
            c for c in self._shown(first.end) if not any(self._true_at([visit], [c]) for visit in visits)
        ]
        checks = brought_about(named)[:_MOST_TEXTS] + brought_about(news)[-1:]
        if last.do == "set":
            checks += self._true_at(ends, self._settings[-1:])
        if checks:
            return checks
        gone = [check.model_copy(update={"absent": True}) for check in self._shown(first.before_effect)]
        gone += [Check(target=last.target, absent=True)] if last.target and last.do != "read" else []
        page = self._true_at(ends, [Check(shows=slots.escape(text)) for text in fixed])[:1]
        gone = brought_about(gone)[:1]
        return gone + page if gone else brought_about(page)
