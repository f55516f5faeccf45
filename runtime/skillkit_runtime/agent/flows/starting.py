"""Getting to an app's first page from wherever it was left, without harming a draft."""

from skillkit.errors import NeedsPerson
from skillkit.ui.action import Action
from skillkit.ui.element import SETTABLE, Element
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.driver import Driver, Mark
from skillkit_runtime.agent.flows.finding import Finder
from skillkit_runtime.agent.flows.lines import is_search

_MOST_BACKS = 6


def _is_unsaved(element: Element) -> bool:
    return (bool(element.entered) and not is_search(element)) or element.role in SETTABLE - {
        "slider",
        "select",
    }


def _holds_draft(screen: Screen) -> bool:
    return any(_is_unsaved(element) for window in screen.app_windows for element in window.walk())


def go_to_start(driver: Driver, finder: Finder, app: str, landmark: str) -> None:
    """Call it with the app just launched. Where the landmark is not reached, the next step will say so."""
    package, mark = driver.screen.package, Mark("flow", note="to the app's first page")
    for _ in range(_MOST_BACKS):
        screen = driver.screen
        if finder.usable(landmark, screen, touch=False) and not screen.dialog:
            return
        if finder.dismiss():
            continue
        if _holds_draft(screen):
            # Going back could discard it, so open the app a second time instead.
            driver.perform(Action(type="launch", app=app, fresh=True), mark)
            if _holds_draft(driver.screen):
                raise NeedsPerson(f"{app} has something unfinished open. Finish or close it first.")
            return
        # A dialog with one of the flow's own irreversible buttons is left from a run that broke off.
        if screen.dialog and not finder.flagged(screen):
            return
        driver.do("key", None, "back", mark)
        if driver.screen.package != package:
            driver.do("launch", None, app, mark)
            return
