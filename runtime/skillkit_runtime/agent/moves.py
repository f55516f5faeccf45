"""What a model, or a host agent, may ask for, and how each request is checked and carried out."""

import re
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, Field

from skillkit.errors import UsageError
from skillkit.skill.tools import SkillTools
from skillkit.slots import Values
from skillkit.ui.action import Action
from skillkit.ui.element import Element
from skillkit.ui.locator import Locator
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.driver import Driver, Mark
from skillkit_runtime.agent.words import says
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.traces.trace import Actor, Step

COORDINATE_SCALE = 1000
SKILL_TOOLS = ("read", "write", "append", "list", "search", "create_failure", "query")


class Move(BaseModel):
    do: Literal[
        "tap", "long_press", "type", "secret", "set", "scroll", "swipe", "key", "launch", "wait", "ask",
        "handover", "done", "fail", "push", "pull", "read", "write", "append", "list", "search",
        "create_failure", "query",
    ]  # fmt: skip
    on: int | None = None
    xy: list[int] | None = Field(None, min_length=2, max_length=2)
    text: str = ""
    file: str = ""
    irreversible: bool | None = None
    judged: bool = False
    step: int | None = None


def _headings(screen: Screen) -> set[str]:
    """What says which thing a page is about. Digits are left out, since clocks and counters tick."""
    fixed = (
        element for element in screen.elements if not screen.rows.around(element) and element.role != "field"
    )
    return {
        re.sub(r"\d", "", text) for element in fixed if not element.checkable for text in element.own_texts
    }


def _surroundings(screen: Screen, element: Element) -> list[str]:
    return [text for part in (screen.rows.around(element) or element).walk() for text in part.own_texts]


def still_there(shown: Screen, element: Element, live: Screen) -> Element:
    """The element that was chosen on `shown`, as it is on `live`."""
    if shown.state == live.state:
        return live.elements[shown.elements.index(element)]
    same_page = (
        shown.package == live.package and shown.frame <= live.frame and _headings(shown) <= _headings(live)
    )
    found = Locator.learn(shown, element).find(live) if same_page else None
    if found is None or not (
        element.scrollable or _surroundings(shown, element) == _surroundings(live, found)
    ):
        raise ActionRefused("The screen had changed, so it was not sent.")
    return found


def outcome_of(step: Step, *, by_coordinates: bool = False) -> str:
    """A line of the history that a model is shown."""
    if step.irreversible:
        return f"{step}; that was irreversible, and is done"
    unseen = by_coordinates or step.action.type in ("push", "pull")
    return f"{step}{'; nothing changed' if step.changed_nothing and not unseen else ''}"


class Hands:
    """Carries out moves that were chosen on a screen which may be out of date by now."""

    def __init__(self, driver: Driver, tools: SkillTools, values: Values, by: Actor) -> None:
        self._driver, self._tools, self._values, self._by = driver, tools, values, by
        self.flagged_step: int | None = None
        """While set, the moves stand in for this step of a flow, which the flow flags as irreversible."""

    def carry_out(self, move: Move, shown: Screen, note: str = "") -> str:
        """Gives what came of it, in words for whoever chose it. Raises ActionRefused if nothing was done."""
        driver = self._driver
        if move.do in SKILL_TOOLS:
            return f"{move.do} {move.file}: {self._use_tool(move) or 'done'}"
        if move.do == "ask":
            return f'asked "{move.text}"; the user said: {driver.person.ask(move.text)}'
        if move.do == "handover":
            driver.hand_over(move.text)
            return f"the user has done this by hand: {move.text}"
        if move.do == "wait":
            return (
                "waited"
                if driver.wait_for(lambda now: now.state != shown.state)
                else "waited; nothing changed"
            )
        done = len(driver.episode.steps)
        secret = move.text if move.do == "secret" else None
        self._act(move, shown, Mark(self._by, self._irreversible(move, shown), move.judged, note, secret))
        steps = driver.episode.steps[done:]
        if move.do == "set":
            return f"set [{move.on}] to {move.text}"
        return outcome_of(steps[-1], by_coordinates=move.xy is not None)

    def _irreversible(self, move: Move, shown: Screen) -> bool | None:
        if self.flagged_step is None or move.do not in ("tap", "long_press", "swipe"):
            return move.irreversible
        target = shown.numbered[move.on - 1 : move.on] if move.on else []
        harmless = move.irreversible is False or any(says(element.label, "dismissing") for element in target)
        return move.irreversible or move.step == self.flagged_step or not harmless

    def _act(self, move: Move, shown: Screen, mark: Mark) -> None:
        driver = self._driver
        if move.do in ("push", "pull"):
            if move.file not in self._values.values():
                raise ActionRefused("Only a file that the user gave as an argument can be copied.")
            driver.perform(Action(type=move.do, file=move.file, path=move.text), mark)
        elif move.on is not None and move.do not in ("launch", "key"):
            if not 1 <= move.on <= len(shown.numbered):
                raise ActionRefused(f"There is no element {move.on}.")
            target = still_there(shown, shown.numbered[move.on - 1], driver.screen)
            driver.do("type" if mark.secret else move.do, target, move.text, mark)
        elif move.do != "launch" and driver.screen.state != shown.state and (move.xy or move.do == "swipe"):
            raise ActionRefused("The screen had changed, so it was not sent.")
        elif move.xy and move.do in ("tap", "long_press", "type"):
            if not all(0 <= share < COORDINATE_SCALE for share in move.xy):
                raise ActionRefused(f"Coordinates run from 0 to {COORDINATE_SCALE - 1}.")
            x, y = (
                share * side // COORDINATE_SCALE
                for share, side in zip(move.xy, (shown.width, shown.height), strict=True)
            )
            typed = {"text": move.text} if move.do == "type" else {}
            driver.perform(Action.model_validate({"type": move.do, "x": x, "y": y, **typed}), mark)
        elif move.text.lower() == "enter" and not shown.frame <= driver.screen.frame:
            raise ActionRefused("The screen had changed, so it was not sent.")
        else:
            driver.do("type" if mark.secret else move.do, None, move.text, mark)

    def _use_tool(self, move: Move) -> str | None:
        tools = self._tools
        uses: dict[str, Callable[[], str | None]] = {
            "read": lambda: tools.read(move.file),
            "write": lambda: tools.write(move.file, move.text),
            "append": lambda: tools.append(move.file, move.text),
            "list": tools.list,
            "search": lambda: tools.search(move.text) or "nothing found",
            "create_failure": lambda: tools.create_failure(move.text),
            "query": lambda: tools.query(move.text, self._driver.screen, self._values) or "nothing found",
        }
        try:
            return uses[move.do]()
        except UsageError as error:
            raise ActionRefused(str(error)) from error
