"""Bringing a step's target into view: waiting, dismissing pop-ups, opening menus and scrolling."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from skillkit.errors import SkillkitError
from skillkit.skill.flow import Flow, FlowStep, Locators, flattened
from skillkit.slots import ANYTHING, Values, as_text, fits
from skillkit.ui.description import line
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit.ui.traits import path_of
from skillkit_runtime.agent.driver import Driver, Mark
from skillkit_runtime.agent.flows.checking import matches
from skillkit_runtime.agent.gestures import main_scroller
from skillkit_runtime.agent.hands import still_there
from skillkit_runtime.devices.base import ActionRefused

_MOST_SCROLLS = 40
_MOST_OPENINGS = 20
_MOST_POPUPS = 5
_OPPOSITE = {"down": "up", "up": "down", "left": "right", "right": "left"}
_SYSTEM_DIALOGS = ("android", "com.android.permissioncontroller", "com.google.android.permissioncontroller")


class Mismatch(SkillkitError):
    """The screen is not what the step expects."""


def _row_texts(screen: Screen, element: Element) -> list[str]:
    row = screen.rows.around(element) or element
    return row.all_texts or [line(row)]


class Finder:
    def __init__(
        self,
        driver: Driver,
        flow: Flow,
        locators: Locators,
        values: Values,
        allowed: Callable[[str], bool],
        *,
        own_flags: bool,
    ) -> None:
        self._driver, self._values, self._allowed = driver, values, allowed
        self.flow, self.locators = flow, locators
        self._vouched = False if own_flags else None

    def usable(self, name: str, screen: Screen, *, touch: bool = True) -> list[Element]:
        """What the locator finds in the skill's own apps. One element must also be ready for a touch."""
        found = [e for e in matches(self.locators, name, screen, self._values) if self._allowed(e.package)]
        ready = len(found) != 1 or not touch or (found[0].enabled and screen.reach(found[0]))
        return found if ready else []

    def flagged(self, screen: Screen) -> set[Element]:
        """The controls that the flow's irreversible steps find."""
        flagged = (s.target for s in flattened(self.flow.steps) if s.irreversible and s.target)
        known = (target for target in flagged if self.locators.slots(target) <= set(self._values))
        return {element for target in known for element in self.usable(target, screen)}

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
        name = str(step.target)
        found = self._look_for(step)
        if not found:
            values = "".join(
                f' for "{as_text(self._values[slot])}"' for slot in sorted(self.locators.slots(name))
            )
            raise Mismatch(f"nothing on the screen clearly fits {name}{values}")
        if not self.locators.slots(name):
            if len(found) > 1:
                raise Mismatch(f"{len(found)} elements fit {name} equally well")
            return found[0]
        area = self._list_around(step, found[0]) if len(found) == 1 else None
        if area and any(ANYTHING in text for text in self.locators.templates(name)):
            found = self._look_for(step, self._only_name(name))
        elif area and area.bounds.bottom - found[0].bounds.bottom < 2 * found[0].bounds.height:
            self._scroll("down")  # A sorted list puts a namesake in the next row.
            if not self.usable(name, self._driver.screen):
                self._scroll("up")
            found = self._look_for(step)
        if not found:
            raise Mismatch(f"{name} is no longer in the list")
        shown = self._driver.screen
        if len(found) == 1:
            return found[0]
        chosen = found[self._ask([" | ".join(_row_texts(shown, element)) for element in found])]
        return still_there(shown, chosen, self._driver.look())

    def _look_for(self, step: FlowStep, named: str | None = None) -> list[Element]:
        driver = self._driver

        def found(screen: Screen) -> list[Element]:
            elements = self.usable(str(step.target), screen, touch=step.do != "read")
            return [element for element in elements if not named or named in _row_texts(screen, element)]

        # The second round is for a page that was still loading during the first.
        for _ in range(2):
            if found(driver.screen) or any(found(driver.screen) for _ in self._search(step)):
                break
            searched = driver.screen.state
            if self.wait_until(found) or driver.screen.state == searched:
                break
        return found(driver.screen)

    def _ask(self, rows: list[str]) -> int:
        return self._driver.person.choose(f"{len(rows)} items fit. Which one is meant?", rows)

    def _list_around(self, step: FlowStep, element: Element) -> Element | None:
        row = self._driver.screen.rows.around(element) if step.scroll == "down" else None
        return row and next((above for above in row.ancestors() if above.scrollable), None)

    def _only_name(self, name: str) -> str | None:
        """A first name may fit anywhere in a list, so see all of it, and ask if several full names do."""
        driver, names = self._driver, dict[str, None]()
        partial = [template for template in self.locators.templates(name) if ANYTHING in template]
        for direction in ("down", "up"):
            for _ in range(_MOST_SCROLLS):
                self.dismiss()
                found = self.usable(name, driver.screen, touch=False)
                texts = (text for element in found for text in _row_texts(driver.screen, element))
                names |= {text: None for text in texts if any(fits(t, text, self._values) for t in partial)}
                if not self._scroll(direction):
                    break
        return list(names)[self._ask(list(names))] if len(names) > 1 else None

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
        """Each menu or section is opened once. Next is tapped on each new page of the wanted kind of row."""
        screen = self._driver.screen
        options = [(name, opener) for name in step.open for opener in self._openers(name, screen)]
        paths = {locator.path for locator in self.locators.locators[str(step.target)]}
        if step.more and any(path_of(element) in paths for element in screen.elements):
            options += [(screen.state, pager) for pager in self._openers(step.more, screen)[:1]]
        for occasion, opener in options:
            if (occasion, opener.label) not in tried:
                tried.add((occasion, opener.label))
                with suppress(ActionRefused):
                    self._driver.do(
                        "tap", opener, "", Mark("flow", self._vouched, note=f"looking for {step.target}")
                    )
                return True
        return False

    def _openers(self, name: str, screen: Screen) -> list[Element]:
        """Never a control that a flagged step also finds."""
        found, barred = self.usable(name, screen), self.flagged(screen)
        return [] if len(found) > 1 and self.locators.slots(name) else [e for e in found if e not in barred]
