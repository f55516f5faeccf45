"""Writing a repair into the flow. It only ever adds, since other phones still have the old app."""

from collections.abc import Sequence

from skillkit import slots
from skillkit.skill.flow import FlowStep, flattened
from skillkit.skill.privacy import Privacy
from skillkit.skill.skill import Skill
from skillkit.slots import ANYTHING
from skillkit.ui.locator import Locator
from skillkit_runtime.agent.flows.acts import Act, act_of, has_effect, supersedes
from skillkit_runtime.agent.flows.context import Context, privacy_of
from skillkit_runtime.agent.flows.lines import locate
from skillkit_runtime.agent.flows.names import Names
from skillkit_runtime.agent.flows.popups import popup_rule
from skillkit_runtime.agent.flows.reading import reading
from skillkit_runtime.agent.flows.replay import Replay
from skillkit_runtime.agent.flows.targets import is_choice
from skillkit_runtime.agent.words import says
from skillkit_runtime.traces.trace import Step


def _slots(locator: Locator) -> set[str]:
    return {name for template in locator.templates for name in slots.names(template)}


class Mender:
    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._names = Names(replay.finder.locators)
        self._changed: dict[int, FlowStep] = {}

    def learn(self, step: FlowStep | None, taken: Sequence[Step], *, replaced: bool) -> bool:
        """Whether all that the model did is now in the flow. With `replaced`, its last action was the step."""
        privacy = self.privacy()
        acts = [act_of(one, one.after or one.screen) for one in taken]
        while replaced and len(acts) > 1 and acts[-2].do == acts[-1].do == "set":
            del acts[-1]
        while replaced and len(acts) > 1 and acts[-1].do == "type" and supersedes(acts[-1], acts[-2]):
            del acts[-2]
        learned = [self._lead_in(step, act, privacy) for act in (acts[:-1] if replaced else acts)]
        if replaced and step:
            learned.append(
                acts[-1].do == step.do
                and not self._is_other_choice(step, acts[-1])
                and self._alternative(step, self._locator(acts[-1], privacy))
            )
        self._replay.finder.locators = self._names.locators
        return all(learned)

    def reread(self, step: FlowStep, text: str) -> bool:
        replay = self._replay
        values = {name: value for name, value in replay.values.items() if name != step.into}
        context = Context(replay.driver.writer.trace.instruction, values, self.privacy())
        line = reading(context, replay.driver.screen, str(step.into), text)
        return (
            line is not None
            and line.step.do == "read"
            and line.step.value == step.value
            and self._alternative(step, line.locators[0])
        )

    def applied_to(self, skill: Skill) -> Skill:
        flow = self._replay.finder.flow
        numbers = {id(step): number for number, step in enumerate(flattened(flow.steps), 1)}

        def mended(steps: Sequence[FlowStep]) -> list[FlowStep]:
            return [
                self._changed.get(numbers[id(step)], step).model_copy(
                    update={"steps": mended(step.steps), "between": mended(step.between)}
                )
                for step in steps
            ]

        return skill.with_flow(flow.model_copy(update={"steps": mended(flow.steps)}), self._names.locators)

    def privacy(self) -> Privacy:
        trace = self._replay.driver.writer.trace
        return privacy_of(trace.instruction, self._replay.values, trace.episodes)

    def _locator(self, act: Act, privacy: Privacy) -> Locator | None:
        values = self._replay.values
        if act.target is None or act.step.judged:
            return None
        locator = locate(act.screen, act.target, values, privacy.wording)
        guessed = locator.label == ANYTHING and not locator.picks and act.screen.rows.around(act.target)
        return locator if locator.find(act.screen, values) is act.target and not guessed else None

    def _is_other_choice(self, step: FlowStep, act: Act) -> bool:
        """Current is no new name for Savings. Before an irreversible step, only a person can tell the two apart."""
        later = list(flattened(self._replay.finder.flow.steps))[self._replay.number(step) - 1 :]
        if act.target is None or act.do == "type" or not any(other.irreversible for other in later):
            return False
        return not self._names.locators.slots(step.target) and is_choice(act.screen, act.target)

    def _alternative(self, step: FlowStep, locator: Locator | None) -> bool:
        """A new way to find the target must be chosen by the same arguments as the old."""
        known = self._names.locators.locators.get(step.target or "", [])
        if locator is None or not known or locator in known or _slots(locator) != _slots(known[0]):
            return False
        if locator.picks and ANYTHING in str(locator.label) and locator.label != known[0].label:
            return False
        self._names.extend(str(step.target), locator)
        return True

    def _lead_in(self, step: FlowStep | None, act: Act, privacy: Privacy) -> bool:
        finder = self._replay.finder
        popup = act.screen.dialog or says(act.label, "dismissing") or act.screen.package != act.after.package
        if popup and (rule := popup_rule(act, self._names, privacy)):
            finder.flow = finder.flow.model_copy(update={"interruptions": [*finder.flow.interruptions, rule]})
            return True
        if step is None or not step.target:
            return False
        number = self._replay.number(step)
        step = self._changed.get(number, step)
        only_opens = (
            act.do == "tap" and not has_effect(act) and act.target is not None and act.target.role != "field"
        )
        locator = self._locator(act, privacy) if only_opens else None
        if act.do == "scroll":
            self._changed[number] = step.model_copy(update={"scroll": step.scroll or act.text})
        elif locator:
            self._changed[number] = step.model_copy(update={"open": [*step.open, self._names.add([locator])]})
        return act.do == "scroll" or locator is not None
