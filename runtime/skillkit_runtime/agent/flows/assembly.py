"""From merged lines to a flow's steps, each with the precondition that all demonstrations met."""

import re
from collections.abc import Sequence

from skillkit import slots
from skillkit.skill.flow import Check, FlowStep
from skillkit.skill.privacy import Privacy
from skillkit.ui.locator import Locator
from skillkit.ui.ownership import notices
from skillkit_runtime.agent.flows.acts import with_next
from skillkit_runtime.agent.flows.checking import applies, failing
from skillkit_runtime.agent.flows.lines import ITEM, Line, Sighting
from skillkit_runtime.agent.flows.names import Names

MOST_TEXTS = 3


def _as_one(earlier: FlowStep, step: FlowStep) -> FlowStep:
    jobs = dict.fromkeys(re.split(r"(?<=\.) (?=[A-Z])", f"{earlier.value} {step.value}"))
    return step.model_copy(
        update={"value": " ".join(jobs), "irreversible": step.irreversible or earlier.irreversible}
    )


class Assembler:
    def __init__(self, names: Names, privacy: Privacy) -> None:
        self.names, self.privacy = names, privacy
        self.settings: list[Check] = []
        """That each field and switch holds what the steps so far gave it."""
        self._launched = set[str | None]()

    def steps(self, lines: Sequence[Line]) -> list[FlowStep]:
        steps: list[FlowStep] = []
        for line, following in with_next(lines):
            step = self._step(line, following)
            joins = steps and step.do == steps[-1].do == "model" and not steps[-1].into
            steps.append(_as_one(steps.pop(), step) if joins else step)
        return steps

    @staticmethod
    def checking_each_round(steps: list[FlowStep], checks: Sequence[Check]) -> list[FlowStep]:
        """What shows that the last item worked must show for each of them."""
        each = [check for check in checks if ITEM in slots.names(check.shows or "")]
        *earlier, last = steps
        if last.do != "repeat" or not each:
            return steps
        return [
            *earlier,
            last.model_copy(update={"steps": [*last.steps, FlowStep(do="expect", checks=each)]}),
        ]

    def shown(self, sighting: Sighting) -> list[Check]:
        """A check for each text on the screen that names a value, the shortest first."""
        # What scrolls along with the target may be out of view when the target is in it.
        area = sighting.element and next(
            (above for above in sighting.element.ancestors() if above.scrollable), None
        )
        moving = set(area.walk()) if area else set()
        still = (e for e in sighting.screen.elements if e not in moving and e.role != "button")
        texts = (text for element in still for text in element.own_texts)
        worded = {self.privacy.wording(text, sighting.values): text for text in texts}
        exact = [
            t for t, text in worded.items() if t and slots.names(t) and slots.fits(t, text, sighting.values)
        ]
        return [Check(shows=template) for template in sorted(exact, key=len)]

    def true_at(self, sightings: Sequence[Sighting], checks: Sequence[Check]) -> list[Check]:
        locators = self.names.locators

        def holds(check: Check, seen: Sighting) -> bool:
            return applies(check, locators, seen.values) and not failing(
                [check], locators, seen.screen, seen.values
            )

        return [check for check in dict.fromkeys(checks) if all(holds(check, seen) for seen in sightings)]

    def _step(self, line: Line, following: Line | None) -> FlowStep:
        step, names = line.step, self.names
        fields = {name: getattr(step, name) for name in step.model_fields_set}
        if line.locators:
            fields["target"] = names.add(line.locators)
            fields["open"] = [names.add(opener.locators) for opener in line.openers]
            fields["more"] = line.pager and names.add(line.pager.locators)
        if step.do == "launch" and following and step.value not in self._launched:
            self._launched.add(step.value)
            fields["target"] = self._landmark(following)
        if step.do == "repeat":
            fields |= {"steps": self.steps(line.body), "between": self.steps(line.between)}
            self.settings += [Check(ticked=f"{{{step.over}}}")] * any(
                inner.step.do == "set" for inner in line.body
            )
        if step.irreversible and step.do != "model":
            fields["checks"] = self._precondition(line)
        if step.do in ("type", "set") and step.value and not step.optional:
            self.settings.append(Check(target=fields["target"], value=step.value))
            self.settings += [Check(ticked=f"{{{name}}}") for name in line.label_slots - {ITEM}]
        return FlowStep(**fields)

    def _precondition(self, line: Line) -> list[Check]:
        """The fields hold their values, and the page names the right things. A typed value elsewhere is chance."""
        own = {text for locator in line.locators for text in locator.templates}
        settings = self.true_at(line.seen, self.settings)
        in_fields = {name for check in settings for name in slots.names(check.value or "")}
        others = [
            c
            for c in self.shown(line.seen[0])
            if c.shows not in own and in_fields.isdisjoint(slots.names(str(c.shows)))
        ]
        ticks = any(
            element.checked and element.role == "checkbox" for element in line.seen[0].screen.elements
        )
        return [check for check in settings if ticks or not check.ticked] + self.true_at(line.seen, others)[
            :MOST_TEXTS
        ]

    def _landmark(self, first: Line) -> str | None:
        """Something by which to know the page on which an app's part of the flow starts."""
        first = first.body[0] if first.body else first
        if first.locators and not (first.picks or first.step.scroll or first.step.optional):
            return self.names.add(first.locators)
        screen = first.seen[0].screen
        titles = [
            text for text in notices(screen) if text in self.privacy.labels and not re.search(r"\d", text)
        ]
        candidates = [Locator(role="text", label=slots.escape(text)) for text in titles[:1]]
        candidates += [Locator(role="list", id=e.id) for e in screen.elements if e.role == "list" and e.id]
        found = next((one for one in candidates if all(one.find(seen.screen) for seen in first.seen)), None)
        return self.names.add([found]) if found else None
