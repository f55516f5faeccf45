"""The model's part in a replay: the steps left to it, and taking over where the screen differs."""

from collections import Counter
from collections.abc import Callable, Sequence

from skillkit import slots
from skillkit.errors import NeedsPerson, SkillkitError
from skillkit.skill.flow import FlowStep, flattened, slots_used
from skillkit.skill.skill import Skill
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.choosing import NO_MODEL
from skillkit_runtime.agent.executor import Claim, Executor
from skillkit_runtime.agent.flows.mending import Mender
from skillkit_runtime.agent.flows.replay import Replay
from skillkit_runtime.agent.moves import Move
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.traces.trace import Step

_TRIES_A_STEP = 4
_EARLIER_SCREENS = 2


def _stuck(replay: Replay, step: FlowStep, reason: str) -> str:
    return f"Step {replay.number(step)} ({step}) does not fit: {reason.rstrip('.')}."


class Unhelped:
    """With no model, a replay stops and says where and why."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        # Before the first action, so that no half-finished draft is left behind.
        for step in flattened(replay.finder.flow.steps):
            if step.do == "model":
                self.model_step(step)

    def model_step(self, step: FlowStep) -> None:
        raise NeedsPerson(f"Step {self._replay.number(step)} ({step}) needs a model. {NO_MODEL}")

    def repair(self, step: FlowStep, reason: str) -> bool:
        if self._replay.skill.metadata.frozen:
            raise SkillkitError(_stuck(self._replay, step, reason))
        raise NeedsPerson(f"{_stuck(self._replay, step, reason)} With --model, a model would take over here.")


class EndedByModel(Exception):
    """The model finished the task, or gave it up, without handing back."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim


class Misread(Exception):
    """A doubtful value equals nothing on the screen, so the instruction may mean another job."""


class ModelHelper:
    def __init__(self, replay: Replay, executor: Executor, doubtful: Sequence[str]) -> None:
        self._replay, self._executor, self._doubtful = replay, executor, doubtful
        self._stuck_on: list[Screen] = []
        self._mender = Mender(replay)
        self._tries = Counter[int]()
        self.complete = True
        """Whether every repair could be written into the flow."""
        self.causes: list[str] = []

    def mended(self, skill: Skill) -> Skill:
        return self._mender.applied_to(skill)

    def screens(self) -> str:
        """Where the flow was first stuck, and where the run ended, in the app's own words only."""
        labels = self._mender.privacy().labels
        ends = (
            {"Stuck on": self._stuck_on[0], "Ended on": self._replay.driver.screen} if self._stuck_on else {}
        )
        return "\n".join(
            f"{name}: {' | '.join(dict.fromkeys(t for t in screen.texts if t in labels))}"
            for name, screen in ends.items()
        )

    def model_step(self, step: FlowStep) -> None:
        replay = self._replay
        job = slots.fill(str(step.value), replay.values)
        self._replay.finder.dismiss()
        claim = self._pursue(
            step, render("model_step", job=job, answer=bool(step.into), earlier=self._earlier_screens())
        )
        if claim.end != "done" or (step.into and not claim.text):
            raise EndedByModel(
                Claim("failed", claim.text or f"The model gave no value for step {replay.number(step)}.")
            )
        if step.into:
            replay.values[step.into] = claim.text

    def repair(self, step: FlowStep, reason: str) -> bool:
        replay, episode = self._replay, self._replay.driver.episode
        number, start = replay.number(step), len(episode.steps)
        self._tries[number] += 1
        if replay.skill.metadata.frozen or self._tries[number] > _TRIES_A_STEP:
            raise SkillkitError(_stuck(replay, step, reason))
        if (
            slots_used(step, replay.finder.locators) & set(self._doubtful)
            and not replay.driver.guard.happened
        ):
            raise Misread
        self.causes.append(_stuck(replay, step, reason))
        self._stuck_on.append(replay.driver.screen)
        done: list[Step] = []

        def hand_back(move: Move) -> bool:
            if not episode.steps[start:]:
                return False
            taken, screen = episode.steps[-1], replay.driver.screen
            if self._carries_out(step, move, taken):
                done.append(taken)
            # With a pop-up gone, the flow can scroll for its target by itself.
            return bool(done) or replay.ready(step, screen) or bool(taken.screen.dialog and not screen.dialog)

        wanted = replay.finder.locators.templates(step.target)
        brief = render(
            "repair",
            steps=list(flattened(replay.finder.flow.steps)),
            number=number,
            reason=reason,
            wanted=wanted,
            values=replay.values,
            read=step.do == "read",
        )
        claim = self._pursue(step, brief, hand_back)
        if step.do == "read" and claim.end == "done" and claim.text:
            replay.values[str(step.into)] = claim.text
            self.complete &= self._mender.reread(step, claim.text)
            return True
        if claim.end != "handed back":
            self.complete = False
            raise EndedByModel(claim)
        self.complete &= self._mender.learn(step, episode.steps[start:], replaced=bool(done))
        return bool(done)

    def finish(self, reason: str) -> Claim:
        """All steps are taken and the checks do not hold. The guard still bars a second effect."""
        replay, episode = self._replay, self._replay.driver.episode
        start = len(episode.steps)
        self.causes.append(f"After the last step, {reason}.")
        claim = self._executor.pursue(render("unmet", reason=reason), lambda move: not replay.unmet())
        self.complete &= claim.end == "handed back" and self._mender.learn(
            None, episode.steps[start:], replaced=False
        )
        return claim

    def _pursue(
        self, step: FlowStep, brief: str, hand_back: Callable[[Move], bool] = lambda move: False
    ) -> Claim:
        hands, driver = self._executor.hands, self._replay.driver
        driver.guard.mandate.stand_in = driver.screen if step.irreversible else None
        hands.flagged_step = self._replay.number(step) if step.irreversible else None
        try:
            return self._executor.pursue(brief, hand_back)
        finally:
            hands.flagged_step = driver.guard.mandate.stand_in = None

    def _carries_out(self, step: FlowStep, move: Move, taken: Step) -> bool:
        """Whether the model's action was the step itself. In doubt it was not, so no step is ever skipped."""
        replay = self._replay
        if move.step is not None or step.do == "read":
            return move.step == replay.number(step) and step.do != "read"
        if step.do in ("type", "set"):
            wanted = step.secret or slots.fill(step.value or "", replay.values)
            return move.do in ("type", "set", "secret") and move.text == wanted
        if (
            step.irreversible
            or move.do != step.do
            or taken.screen.dialog
            or replay.ready(step, replay.driver.screen)
        ):
            return bool(step.irreversible and move.irreversible)
        following = next(
            (s for s in list(flattened(replay.finder.flow.steps))[replay.number(step) :] if s.target), None
        )
        return following is not None and self._newly_ready(following, taken.screen)

    def _newly_ready(self, step: FlowStep, before: Screen) -> bool:
        replay = self._replay
        known = replay.finder.locators.slots(step.target) <= set(replay.values)
        return (
            known
            and step.do != "launch"
            and replay.ready(step, replay.driver.screen)
            and not replay.finder.usable(str(step.target), before, touch=False)
        )

    def _earlier_screens(self) -> Sequence[str]:
        """A reply is worded from the message that was open before."""
        driver = self._replay.driver
        pages = {
            step.screen.page: step.screen
            for step in driver.episode.steps[1:]
            if step.screen.page != driver.screen.page
        }
        return [screen.describe() for screen in list(pages.values())[-_EARLIER_SCREENS:]]
