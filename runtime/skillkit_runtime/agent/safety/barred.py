"""Apps that the agent may neither see nor touch."""

from skillkit.storage import edit_state, load_state
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen

_BARRED = "barred"


def barred_apps() -> frozenset[str]:
    return frozenset(load_state(_BARRED))


def set_barred(package: str, *, barred: bool) -> None:
    with edit_state(_BARRED) as apps:
        apps[package] = True
        if not barred:
            del apps[package]


def blanked(screen: Screen, barred: frozenset[str]) -> Screen:
    """The screen with a notice in place of each window of a barred app."""
    if not any(window.package in barred for window in screen.windows):
        return screen
    notice = "The user has barred this app. Leave it."
    return Screen(
        [
            Element("TextView", w.bounds, w.package, text=notice) if w.package in barred else w
            for w in screen.windows
        ],
        screen.rotation,
    )
