"""The model acts: look, ask, carry out, until it says that it is done."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from skillkit.skill.tools import SkillTools
from skillkit.slots import Values
from skillkit.ui.element import SETTABLE
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.circling import goes_in_circles
from skillkit_runtime.agent.driver import Driver
from skillkit_runtime.agent.guidance import Briefing
from skillkit_runtime.agent.hands import Hands
from skillkit_runtime.agent.moves import SKILL_TOOLS, Move
from skillkit_runtime.agent.sight import is_opaque
from skillkit_runtime.agent.turns import Situation, Turn
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.models.base import Model

_TOOL_CALLS_A_TURN = 4
_REPEATS = 3
_LISTED_APPS = 80


@dataclass(frozen=True)
class Claim:
    """How the executor stopped. Its `done` proves nothing."""

    end: Literal["done", "failed", "handed back"]
    text: str = ""


class Executor:
    """One attempt's conversation. Each turn is a fresh prompt: the notes are the model's only memory."""

    def __init__(
        self, driver: Driver, model: Model, tools: SkillTools, values: Values, briefing: Briefing
    ) -> None:
        self._driver, self._model, self._values, self._briefing = driver, model, values, briefing
        self.hands = Hands(driver, tools, values, "model")
        driver.writer.trace.apps = driver.allowed_apps()[:_LISTED_APPS]
        self._history: list[str] = []
        self._told = self._began = 0
        self._turns = 0
        self._tried = Counter[tuple[object, ...]]()
        self._picture: bytes | None = None

    def pursue(self, brief: str = "", hand_back: Callable[[Move], bool] = lambda move: False) -> Claim:
        """`brief` narrows the job. `hand_back` is asked after every action whether the flow can go on."""
        driver, limit = self._driver, self._driver.budget.limits.steps
        earlier, self._began = driver.episode.steps[self._told :], len(driver.episode.steps)
        self._history += [f"the routine did: {step}" for step in earlier]
        while self._turns < limit and len(driver.episode.steps) < limit:
            self._turns += 1
            shown = driver.screen
            turn = self._ask(shown, brief)
            driver.look()
            claim = self._play(turn, shown, hand_back)
            self._told = len(driver.episode.steps)
            if claim:
                return claim
        return Claim("failed", f"The attempt reached its limit of {limit} steps.")

    def _ask(self, screen: Screen, brief: str) -> Turn:
        driver, briefing = self._driver, self._briefing
        self._picture = self.hands.photograph(screen) if self._model.vision else None
        now = (driver.writer.trace.instruction, screen, driver.episode.steps)
        situation = Situation(
            driver.writer.trace.instruction,
            screen,
            self._values,
            driver.writer.trace.apps,
            [text for source in briefing.guidance if (text := source.text(*now))],
            briefing.notes.text(*now) if briefing.notes else "",
            self._history,
            brief,
            driver.secrets.names(screen.package),
            self._picture,
        )
        return briefing.dialect.ask(self._model, situation)

    def _attempt(self, move: Move, shown: Screen) -> tuple[object, ...]:
        """Equal for the same move on the same screen. A model never gives quite the same coordinates twice,
        and the tree of a game stays the same whatever happens in it."""
        target = self.hands.target(move, shown)
        pressed = target and move.do in ("tap", "long_press") and target.role not in SETTABLE
        aim = target.bounds if target and pressed else (move.on, move.xy)
        seen = hash(self._picture) if is_opaque(shown) else None
        return self._driver.screen.state, seen, move.do, str(aim), move.text, move.file

    def _play(self, turn: Turn, shown: Screen, hand_back: Callable[[Move], bool]) -> Claim | None:
        if turn.note:
            self._history.append(f"note: {turn.note}")
        for position, move in enumerate(turn.actions):
            if move.do in ("done", "fail"):
                return Claim("done" if move.do == "done" else "failed", move.text)
            if len(self._driver.episode.steps) >= self._driver.budget.limits.steps:
                break
            attempt = self._attempt(move, shown)
            self._tried[attempt] += 1
            if self._tried[attempt] > _REPEATS:
                return Claim(
                    "failed", f"The attempt went round in circles, repeating {move.do} on the same screen."
                )
            try:
                if (
                    sum(earlier.do in SKILL_TOOLS for earlier in turn.actions[: position + 1])
                    > _TOOL_CALLS_A_TURN
                ):
                    raise ActionRefused(
                        f"A reply may use the skill's files {_TOOL_CALLS_A_TURN} times at most."
                    )
                result = self.hands.carry_out(move, shown, turn.note)
            except ActionRefused as refusal:
                self._history.append(f"{move.do} refused, and the rest of that reply dropped: {refusal}")
                break
            again = "; you did this here before, so try another way" if self._tried[attempt] > 1 else ""
            self._history.append(result + again)
            if not is_opaque(shown) and goes_in_circles(self._driver.episode.steps[self._began :]):
                return Claim("failed", "The attempt went round in circles, repeating the same few actions.")
            if hand_back(move):
                return Claim("handed back")
        return None
