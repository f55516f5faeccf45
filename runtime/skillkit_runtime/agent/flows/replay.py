"""Running a flow with new values. Where the screen differs, a helper takes over at that step."""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

from skillkit import slots
from skillkit.errors import NeedsPerson, SkillkitError
from skillkit.skill.flow import Flow, FlowStep, flattened, slots_used
from skillkit.skill.skill import Skill
from skillkit.slots import Value, Values
from skillkit.ui.action import Action
from skillkit.ui.element import MASK, Element
from skillkit.ui.locator import Locator
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.driver import Driver, Mark
from skillkit_runtime.agent.flows.acts import with_next
from skillkit_runtime.agent.flows.checking import count, failing, in_words
from skillkit_runtime.agent.flows.finding import Finder, Mismatch
from skillkit_runtime.agent.flows.lines import is_search
from skillkit_runtime.agent.flows.starting import go_to_start
from skillkit_runtime.devices.base import ActionRefused

_MOST_TRIES = 12


class Helper(Protocol):
    def model_step(self, step: FlowStep) -> None:
        """Carry out a step that needs judgement."""

    def repair(self, step: FlowStep, reason: str) -> bool:
        """True once the step itself is done; False once the screen is ready for another try."""


class Replay:
    def __init__(self, driver: Driver, skill: Skill, flow: Flow, values: Values, *, own_flags: bool) -> None:
        """Without `own_flags` the skill is a stranger's, whose word that a step is harmless counts for nothing."""
        self.driver, self.skill, self._own_flags = driver, skill, own_flags
        self.values: dict[str, Value] = dict(values)
        self.finder = Finder(
            driver,
            flow,
            skill.locators,
            self.values,
            lambda package: package in self._packages,
            own_flags=own_flags,
        )
        driver.guard.mandate.flagged = self.finder.flagged
        self._flow = flow
        self._typed: set[str] = set()

    def number(self, step: FlowStep) -> int:
        return next(n for n, other in enumerate(flattened(self._flow.steps), 1) if other is step)

    def run(self, helper: Helper) -> None:
        self.driver.guard.refuse_unresolved(self._packages)
        self._run(self._flow.steps, helper)

    def ready(self, step: FlowStep, screen: Screen) -> bool:
        """Whether the step could be taken on this screen."""
        if (
            step.target
            and step.do != "launch"
            and len(self.finder.usable(step.target, screen, touch=step.do != "read")) != 1
        ):
            return False
        return screen.package in self._packages and not failing(
            step.checks, self.finder.locators, screen, self.values
        )

    def unmet(self) -> str:
        """Why the flow's checks do not show success, or nothing."""
        checks, locators = self._flow.checks, self.finder.locators
        effect = next(
            (step.screen for step in reversed(self.driver.episode.steps) if step.irreversible), None
        )
        held_before = (
            bool(checks) and effect is not None and not failing(checks, locators, effect, self.values)
        )

        def problem(screen: Screen) -> str:
            if check := failing(checks, locators, screen, self.values):
                return in_words(check, self.values)
            if (
                effect
                and held_before
                and all(
                    count(c, locators, screen, self.values) <= count(c, locators, effect, self.values)
                    for c in checks
                )
            ):
                return "the checks held before the effect too, so they prove nothing"
            return ""

        met = self.finder.wait_until(lambda screen: not problem(screen))
        flagged = any(step.irreversible and not step.optional for step in flattened(self._flow.steps))
        if met and checks and flagged and not self.driver.guard.happened:
            # Any message can say "Sent". Yet a control of another name may have done it, so no attempt follows.
            raise NeedsPerson(
                "The screen looks as if the task were done, but no action that cannot be undone was seen. "
                "Check the device."
            )
        return problem(self.driver.screen)

    def can_tell(self) -> bool:
        """Whether the flow can show success by itself: by its checks, or by having read the answer."""
        flow = self._flow
        texts = [text for check in flow.checks for text in (check.shows, check.value) if text]
        unread = {step.into for step in flattened(flow.steps) if step.do != "repeat"} - set(self.values)
        judged = any(step.do == "model" for step in flattened(flow.steps))
        if any(name in unread for text in texts for name in slots.names(text)):
            return False
        return bool(flow.checks) or (bool(self.answer) and not judged)

    @property
    def answer(self) -> str:
        template = self._flow.answer or ""
        return slots.fill(template, self.values) if set(slots.names(template)) <= set(self.values) else ""

    @cached_property
    def _packages(self) -> frozenset[str]:
        metadata = self.skill.metadata
        if metadata.packages:
            return frozenset(metadata.packages)
        if self.driver.device.platform == "web":
            return frozenset([*metadata.apps, self.driver.screen.package])
        return frozenset(map(self.driver.package_of, metadata.apps))

    def _run(self, steps: Sequence[FlowStep], helper: Helper) -> None:
        for step, following in with_next(steps):
            if step.do == "repeat":
                items = self.values.get(str(step.over), [])
                for position, item in enumerate(items if isinstance(items, list) else [items]):
                    self.values[str(step.into)] = item
                    self._run([*step.between, *step.steps] if position else step.steps, helper)
            elif step.do == "model":
                helper.model_step(step)
            elif not (step.optional and self._skips(step, following)):
                self._take(step, helper)

    def _skips(self, step: FlowStep, following: FlowStep | None) -> bool:
        needed, metadata = slots_used(step, self.finder.locators), self.skill.metadata
        if not needed <= set(self.values):
            return True
        if needed & set(metadata.properties) - set(metadata.required):
            return False  # The user gave that argument, so it must be used.
        after = (
            following
            if following and slots_used(following, self.finder.locators) <= set(self.values)
            else None
        )
        self.finder.wait_until(
            lambda screen: self.ready(step, screen) or (after and self.ready(after, screen))
        )
        return not self.ready(step, self.driver.screen)

    def _take(self, step: FlowStep, helper: Helper) -> None:
        for _ in range(_MOST_TRIES):
            try:
                return self._perform(step)
            except ActionRefused as refusal:
                # Giving a field focus can bring up a pop-up that refuses the text.
                self.driver.look()
                if not self.finder.dismiss() and helper.repair(step, str(refusal)):
                    return None
            except Mismatch as mismatch:
                if helper.repair(step, str(mismatch)):
                    return None
        raise SkillkitError(f"Step {self.number(step)} ({step}) is interrupted again and again.")

    def _perform(self, step: FlowStep) -> None:
        driver, values = self.driver, self.values
        value = slots.fill(step.value, values) if step.value and step.do != "read" else ""
        flag = step.irreversible if self._own_flags else step.irreversible or None
        mark = Mark("flow", flag, note=str(step), secret=step.secret)
        if step.do == "launch":
            return self._launch(step, value, mark)
        if step.do == "handover":
            return driver.hand_over(value)
        if step.do in ("push", "pull"):
            file, path = (slots.fill(str(template), values) for template in (step.file, step.path))
            return driver.perform(Action(type=step.do, file=file, path=path), mark)
        target = self._prepared(step)
        if step.do == "keypad":
            return self._press(value, mark)
        if step.do == "read" and target:
            return self._read(step, target)
        if step.do == "type" and target:
            self._spare_draft(step, target, value)
        return None if step.do == "expect" else driver.do(step.do, target, value, mark)

    def _prepared(self, step: FlowStep) -> Element | None:
        """Wait for the step's precondition, and give its target."""
        finder, driver = self.finder, self.driver
        target, found_on = finder.target_of(step) if step.target else None, driver.screen

        def problem(screen: Screen) -> str:
            if screen.package not in self._packages:
                return f"{screen.package} is not one of the skill's apps"
            check = failing(step.checks, finder.locators, screen, self.values)
            return in_words(check, self.values) if check else ""

        if not target:
            finder.dismiss()
        if not finder.wait_until(lambda screen: not problem(screen)):
            raise Mismatch(problem(driver.screen))
        return self._prepared(step) if target and driver.screen is not found_on else target

    def _read(self, step: FlowStep, target: Element) -> None:
        name, pattern = str(step.into), step.value
        texts = [target.entered] if target.entered else target.texts
        found = {slots.extract(pattern, name, text, self.values) for text in texts} if pattern else texts[:1]
        values = [value for value in found if value]
        if len(values) != 1:
            raise Mismatch(f"{step.target} does not show one value for {{{name}}}")
        # A dump has dots for an emoji, and an app may cut a long text short.
        if ".." in values[0] or MASK in values[0] or values[0].endswith("…"):
            raise Mismatch(f"{step.target} shows only a part of the value for {{{name}}}")
        self.values[name] = values[0]

    def _spare_draft(self, step: FlowStep, field: Element, value: str) -> None:
        ours = field.entered in ("", value, *self._typed) or field.password
        if not (ours or step.replace or is_search(field)):
            raise NeedsPerson(
                f'The field "{field.label or step.target}" holds text that this run did not type. '
                "Finish or clear that draft first."
            )
        self._typed.add(value)

    def _launch(self, step: FlowStep, app: str, mark: Mark) -> None:
        """Open the app and get to the flow's first page in it, from wherever it was left."""
        package = self.driver.opened_by(app)
        if package not in self._packages:
            raise NeedsPerson(f"Step {self.number(step)} opens {app}, which is not one of the skill's apps.")
        self.driver.do("launch", None, app, mark)
        if step.target and self.finder.wait_until(lambda screen: screen.package == package):
            go_to_start(self.driver, self.finder, app, step.target)

    def _press(self, characters: str, mark: Mark) -> None:
        for character in characters:
            keys = Locator(role="button", label=slots.escape(character)).matches(self.driver.screen)
            if len(keys) != 1 or keys[0].package not in self._packages:
                # Half an entry cannot be taken back, and another try would add to it.
                raise SkillkitError(f'The keypad has no one key for "{character}".')
            self.driver.do("tap", keys[0], "", mark)
