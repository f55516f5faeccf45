"""Bringing a step's target into view: waiting, dismissing pop-ups, opening menus and scrolling."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from skillkit.errors import SkillkitError
from skillkit.skill.flow import Flow, FlowStep, Locators
from skillkit.slots import Values
from skillkit.ui.description import line
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.driver import Driver, Mark
from skillkit_runtime.agent.flows.checking import matches
from skillkit_runtime.agent.gestures import main_scroller
from skillkit_runtime.agent.moves import still_there
from skillkit_runtime.devices.base import ActionRefused

_MOST_SCROLLS = 40
_MOST_OPENINGS = 20
_MOST_POPUPS = 5
_OPPOSITE = {"down": "up", "up": "down", "left": "right", "right": "left"}
_SYSTEM_DIALOGS = ("android", "com.android.permissioncontroller", "com.google.android.permissioncontroller")


class Mismatch(SkillkitError):
    """The screen is not what the step expects."""


class Finder:
    def __init__(
        self, driver: Driver, flow: Flow, locators: Locators, values: Values, allowed: Callable[[str], bool]
    ) -> None:
        self._driver, self._values, self._allowed = driver, values, allowed
        self.flow, self.locators = flow, locators

    def usable(self, name: str, screen: Screen, *, touch: bool = True) -> list[Element]:
        """What the locator finds in the skill's own apps. One element must also be ready for a touch."""
        found = [e for e in matches(self.locators, name, screen, self._values) if self._allowed(e.package)]
        ready = len(found) != 1 or not touch or (found[0].enabled and screen.reach(found[0]))
        return found if ready else []

    def dismiss(self) -> bool:
        """Get rid of a known pop-up, if one shows."""
        if button := self._popup_button(self._driver.screen):
            self._driver.do("tap", button, "", Mark("flow", note="known pop-up"))
        return button is not None

    def wait_until(self, ready: Callable[[Screen], object]) -> bool:
        for _ in range(_MOST_POPUPS):
            self._driver.wait_for(lambda screen: ready(screen) or self._popup_button(screen))
            if ready(self._driver.screen) or not self.dismiss():
                break
        return bool(ready(self._driver.screen))

    def target_of(self, step: FlowStep) -> Element:
        driver, name = self._driver, str(step.target)

        def found(screen: Screen) -> list[Element]:
            return self.usable(name, screen, touch=step.do != "read")

        searched = None
        # A second round is for a page that was still loading during the first.
        while not found(driver.screen) and searched != driver.screen.page:
            for _ in self._search(step):
                if found(driver.screen):
                    break
            first_round, searched = searched is None, driver.screen.page
            if self.wait_until(found) or not first_round:
                break
        if self._may_have_twin_below(step, found(driver.screen)):
            self._scroll("down")
            if not found(driver.screen):
                self._scroll("up")
        return self._the_one(name, found(driver.screen))

    def _the_one(self, name: str, found: list[Element]) -> Element:
        if not found:
            raise Mismatch(f"nothing on the screen clearly fits {name}")
        if len(found) == 1:
            return found[0]
        if not self.locators.slots(name):
            raise Mismatch(f"{len(found)} elements fit {name} equally well")
        shown = self._driver.screen
        rows = [shown.rows.around(element) or element for element in found]
        options = [
            " | ".join(text for part in row.walk() for text in part.own_texts) or line(row) for row in rows
        ]
        chosen = found[self._driver.person.choose(f"{len(found)} items fit. Which one is meant?", options)]
        return still_there(shown, chosen, self._driver.look())

    def _may_have_twin_below(self, step: FlowStep, found: list[Element]) -> bool:
        """A sorted list puts a namesake in the next row, which may be just out of sight."""
        screen = self._driver.screen
        picks = self.locators.slots(step.target)
        row = screen.rows.around(found[0]) if picks and len(found) == 1 and step.scroll == "down" else None
        area = row and next((above for above in row.ancestors() if above.scrollable), None)
        return bool(row and area and area.bounds.bottom - row.bounds.bottom < row.bounds.height)

    def _popup_button(self, screen: Screen) -> Element | None:
        if self._allowed(screen.package) or screen.package in _SYSTEM_DIALOGS:
            for rule in self.flow.interruptions:
                buttons = matches(self.locators, rule.when, screen, self._values) and matches(
                    self.locators, rule.tap, screen, self._values
                )
                if len(buttons) == 1 and screen.reach(buttons[0]):
                    return buttons[0]
        return None

    def _scroll(self, direction: str) -> bool:
        """Whether anything moved."""
        before = self._driver.screen
        if not main_scroller(before) or not self._allowed(before.package):
            return False
        self._driver.do("scroll", None, direction, Mark("flow", irreversible=False))
        return self._driver.screen.state != before.state

    def _search(self, step: FlowStep) -> Iterator[None]:
        """Yields after each thing that it tries."""
        tried: set[tuple[str, ...]] = set()
        ways = [step.scroll, _OPPOSITE[step.scroll]] if step.scroll else []
        scrolls = popups = 0
        while True:
            if popups < _MOST_POPUPS and self.dismiss():
                popups += 1
            elif len(tried) < _MOST_OPENINGS and self._open_next(step, tried):
                pass
            elif not ways:
                return
            elif (scrolls := scrolls + 1) > _MOST_SCROLLS or not self._scroll(ways[0]):
                ways, scrolls = ways[1:], 0
            yield

    def _open_next(self, step: FlowStep, tried: set[tuple[str, ...]]) -> bool:
        screen = self._driver.screen
        for name in step.open:
            openers = self.usable(name, screen)
            if len(openers) > 1 and self.locators.slots(name):
                continue
            for opener in openers:
                # Next is worth another tap on each new page; a menu or a section is opened once.
                pages = (
                    len(openers) == 1
                    and not self.locators.slots(name)
                    and not any(map(str.isdigit, opener.label))
                )
                key = (name, opener.label, screen.state if pages else "")
                if key not in tried:
                    tried.add(key)
                    with suppress(ActionRefused):
                        self._driver.do(
                            "tap", opener, "", Mark("flow", irreversible=False, note=f"open {name}")
                        )
                    return True
        return False
