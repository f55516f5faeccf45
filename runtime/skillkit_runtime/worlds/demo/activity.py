"""A running app: its stack of pages, and what has been entered on each."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from skillkit_runtime.worlds.demo.drift import Drift
from skillkit_runtime.worlds.demo.state import State
from skillkit_runtime.worlds.demo.view import Handler, View

Builder = Callable[["Activity"], View]


@dataclass(frozen=True)
class App:
    label: str
    package: str
    main: Builder


@dataclass(eq=False)
class Page:
    build: Builder
    """Called for every frame, so a page always shows the present state."""
    entries: dict[str, str] = field(default_factory=dict)
    focus: str = ""
    scrolled: int = 0
    overlay: Builder | None = None
    """A dialog or menu."""
    on_back: Handler | None = None


class Activity:
    """One task in Android's sense. An app may have several."""

    def __init__(self, app: App, state: State, drift: Drift) -> None:
        self.app = app
        self.state = state
        self.drift = drift
        self.pages = [Page(app.main)]
        self.snackbar = ""

    @property
    def page(self) -> Page:
        return self.pages[-1]

    @property
    def entries(self) -> dict[str, str]:
        return self.page.entries

    def opener(self, build: Builder, **entries: str) -> Handler:
        return lambda: self.pages.append(Page(build, dict(entries)))

    def show(self, overlay: Builder | None) -> None:
        self.page.overlay = overlay

    def close(self, snackbar: str = "") -> None:
        self.pages.pop()
        self.snackbar = snackbar

    def return_to_main(self, snackbar: str) -> None:
        del self.pages[1:]
        self.snackbar = snackbar

    def back(self) -> None:
        if self.page.overlay:
            self.show(None)
        else:
            (self.page.on_back or self.close)()
