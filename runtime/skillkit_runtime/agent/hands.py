"""Checking and carrying out a move that was chosen on a screen which may be out of date by now."""

import re
from collections.abc import Callable
from dataclasses import replace

from skillkit.errors import UsageError
from skillkit.skill.tools import SkillTools
from skillkit.slots import Values
from skillkit.ui.action import Action
from skillkit.ui.element import Element
from skillkit.ui.locator import Locator
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.driver import Driver, Mark
from skillkit_runtime.agent.gestures import FINGER, drawn, scroll_at
from skillkit_runtime.agent.moves import COORDINATE_SCALE, MIDDLE, SKILL_TOOLS, Move, Stroke, outcome_of
from skillkit_runtime.agent.pictures import display_size, picture_for_model
from skillkit_runtime.agent.sight import control_at, is_opaque
from skillkit_runtime.agent.words import says
from skillkit_runtime.devices.android.gestures import Point
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.traces.trace import Actor

_CHANGED = "The screen had changed, so it was not sent."


def _headings(screen: Screen) -> set[str]:
    """What says which thing a page is about. Digits are left out, since clocks and counters tick."""
    fixed = (
        element for element in screen.elements if not screen.rows.around(element) and element.role != "field"
    )
    return {
        re.sub(r"\d", "", text) for element in fixed if not element.checkable for text in element.own_texts
    }


def _surroundings(screen: Screen, element: Element) -> list[str]:
    return (screen.rows.around(element) or element).all_texts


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
        raise ActionRefused(_CHANGED)
    return found


class Hands:
    def __init__(self, driver: Driver, tools: SkillTools, values: Values, by: Actor) -> None:
        self._driver, self._tools, self._values, self._by = driver, tools, values, by
        self.flagged_step: int | None = None
        """While set, the moves stand in for this step of a flow, which the flow flags as irreversible."""
        self._displays: dict[int, Point] = {}  # By rotation, as the latest screenshot showed it.

    def photograph(self, screen: Screen) -> bytes | None:
        """The present screen as a model may see it, and what `xy` is measured in. None if it is withheld."""
        driver, screenshot = self._driver, self._driver.device.screenshot()
        driver.picture = picture_for_model(screenshot, screen, driver.barred) if screenshot else None
        if screenshot:
            self._displays[screen.rotation] = display_size(screenshot, screen)
        return driver.picture

    def target(self, move: Move, shown: Screen) -> Element | None:
        """The element that the move names or points at."""
        if move.on is not None:
            return shown.numbered[move.on - 1] if 1 <= move.on <= len(shown.numbered) else None
        return control_at(shown, self._pixels(move.xy, shown)) if move.xy else None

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
        target = self.target(move, shown)
        # Neither a canvas nor a field that takes the focus shows a change in the tree.
        unseen = bool(move.xy) and (target is None or target.role == "field")
        return outcome_of(steps[-1], by_coordinates=unseen)

    def _irreversible(self, move: Move, shown: Screen) -> bool | None:
        if self.flagged_step is None or move.do not in ("tap", "long_press", "swipe"):
            return move.irreversible
        target = self.target(move, shown)
        harmless = move.irreversible is False or bool(target and says(target.label, "dismissing"))
        return move.irreversible or move.step == self.flagged_step or not harmless

    def _act(self, move: Move, shown: Screen, mark: Mark) -> None:
        driver = self._driver
        if move.do in ("push", "pull"):
            if move.file not in self._values.values():
                raise ActionRefused("Only a file that the user gave as an argument can be copied.")
            driver.perform(Action(type=move.do, file=move.file, path=move.text), mark)
        elif move.on is not None and move.do not in ("launch", "key"):
            if not (target := self.target(move, shown)):
                raise ActionRefused(f"There is no element {move.on}.")
            driver.do(
                "type" if mark.secret else move.do, still_there(shown, target, driver.screen), move.text, mark
            )
        elif move.xy and (isinstance(move, Stroke) or move.do in ("tap", "long_press", "type", "scroll")):
            self._point(move, move.xy, shown, mark)
        elif move.do == "swipe" and move.text in FINGER and (move.xy or not shown.elements):
            self._act(Stroke.towards(move.text, move.xy), shown, mark)
        elif move.do in ("type", "secret"):
            self._type_at_focus(move, shown, mark)
        elif move.do == "scroll" and not shown.elements:
            self._point(move, MIDDLE, shown, mark)
        elif (move.do == "swipe" and driver.screen.state != shown.state) or (
            move.text.lower() == "enter" and not shown.frame <= driver.screen.frame
        ):
            raise ActionRefused(_CHANGED)
        else:
            driver.do(move.do, None, move.text, mark)

    def _display(self, shown: Screen) -> Point:
        return self._displays.get(shown.rotation, (shown.width, shown.height))

    def _pixels(self, xy: list[int], shown: Screen) -> Point:
        width, height = self._display(shown)
        return xy[0] * width // COORDINATE_SCALE, xy[1] * height // COORDINATE_SCALE

    def _point(self, move: Move, xy: list[int], shown: Screen, mark: Mark) -> None:
        live, display, point = self._driver.screen, self._display(shown), self._pixels(xy, shown)
        if not all(0 <= share < COORDINATE_SCALE for share in xy):
            raise ActionRefused(f"Coordinates run from 0 to {COORDINATE_SCALE - 1}.")
        if is_opaque(shown) and shown.rotation not in self._displays:
            raise ActionRefused("Only a screenshot shows what is there, and none was seen.")
        if live.rotation != shown.rotation:
            raise ActionRefused(_CHANGED)
        if live.state != shown.state:
            # A ticking clock changes the screen too. The touch stands if its element is still in that place.
            target = control_at(shown, point)
            if target is None or still_there(shown, target, live) is not live.at(*point):
                raise ActionRefused(_CHANGED)
        if isinstance(move, Stroke):
            action = drawn(live, point, self._pixels(move.to, shown), display)
        elif move.do == "scroll":
            action = scroll_at(live, point, move.text, display)
            if move.text in ("up", "down"):  # Harmless, even where it has to be sent as a swipe.
                mark = replace(mark, irreversible=bool(mark.irreversible))
        else:
            typed = {"text": move.text} if move.do == "type" else {}
            action = Action.model_validate({"type": move.do, "x": point[0], "y": point[1], **typed})
        self._driver.perform(action, mark)

    def _type_at_focus(self, move: Move, shown: Screen, mark: Mark) -> None:
        """Not every app reports the focus. There, the place that was touched just before stands in."""
        driver = self._driver
        field = shown.focused_field
        last = driver.episode.steps[-1] if driver.episode.steps else None
        touched = last.action.point if last and last.action.type in ("tap", "type") else None
        if field is None and last and touched:
            if last.target and last.target.role == "field":
                field = still_there(last.screen, last.target, shown)
            elif is_opaque(shown) and last.screen.state == driver.screen.state and not mark.secret:
                return driver.perform(Action(type="type", x=touched[0], y=touched[1], text=move.text), mark)
        if field is None:
            raise ActionRefused("Only a field can be typed into, and none has the focus.")
        return driver.do("type", still_there(shown, field, driver.screen), move.text, mark)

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
