"""The demo phone as an Environment."""

import time
from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path, PurePosixPath
from random import Random

from skillkit.errors import UsageError
from skillkit.ui.action import Action
from skillkit.ui.screen import SYSTEM_UI, Screen
from skillkit_runtime.devices.base import ActionRefused, Task, Verdict
from skillkit_runtime.worlds.demo import system
from skillkit_runtime.worlds.demo.activity import Activity, Page
from skillkit_runtime.worlds.demo.apps import APPS, mail
from skillkit_runtime.worlds.demo.data import seeded_state
from skillkit_runtime.worlds.demo.drift import Drift
from skillkit_runtime.worlds.demo.goal import Goal
from skillkit_runtime.worlds.demo.state import DOWNLOADS, Change, Email, File, State, differences
from skillkit_runtime.worlds.demo.tasks import TEMPLATES
from skillkit_runtime.worlds.demo.touch import Frame

__all__ = ["DemoPhone", "Drift"]

_POPUP_CHANCE = 0.2
_SLOW_CHANCE = 0.6
_NO_DRIFT = Drift()


class DemoPhone:
    name = "demo"
    platform = "android"

    def __init__(self, drift: Drift = _NO_DRIFT) -> None:
        self.drift = drift
        self._boot(seeded_state(Random("default")), None)

    def _boot(self, state: State, goal: Goal | None) -> None:
        self.state = state
        self._goal = goal
        self._start: State | None = None
        self._running: list[Activity] = []
        self._front: Activity | None = None
        self._actions = 0
        self._popup: system.Popup | None = None
        self._popups_left = list(system.POPUPS)
        self._loaded_at = 0.0
        self._spinner = False

    @property
    def patience(self) -> float:
        return 1.0 if self.drift.slow_loads else 0.0

    def apps(self) -> Mapping[str, str]:
        return {app.label: app.package for app in APPS}

    def observe(self) -> Screen:
        return self._frame().screen

    def screenshot(self) -> bytes:
        from skillkit_runtime.worlds.drawing import draw  # Pillow is slow to import, and rarely needed.

        return draw(self.observe())

    def act(self, action: Action) -> Screen:
        # Taken now and not at the reset, so that whatever a test has planted is part of the start.
        self._start = self._start or deepcopy(self.state)
        page, interrupted = self._page, self._popup is not None
        frame = self._frame() if action.point else None
        if self._front and not interrupted:
            self._front.snackbar = ""
        if frame:
            self._touch(frame, action)
        elif action.type == "launch":
            self._launch(action.app, action.fresh)
        elif action.type == "key":
            self._press(action.key)
        else:
            self._transfer(action)
        self._actions += 1
        if not interrupted:
            self._drift(page)
        return self.observe()

    def close(self) -> None:
        """Nothing is held outside this object."""

    def tasks(self) -> Sequence[str]:
        return list(TEMPLATES)

    def reset(self, task: str, seed: int) -> Task:
        if task not in TEMPLATES:
            raise UsageError(f"The demo phone has no task {task}. It has: {', '.join(TEMPLATES)}.")
        rng = Random(f"{task} {seed}")
        state = seeded_state(rng)
        goal = TEMPLATES[task](rng, state)
        self._boot(state, goal)
        return goal.task

    def judge(self, answer: str | None) -> Verdict:
        if not self._goal:
            raise UsageError("The demo phone has no task to judge until it is reset to one.")
        return self._goal.judge(self._differences(), answer)

    def changes(self) -> list[str]:
        """What differs from the starting state, in words."""
        return [str(change) for change in self._differences()]

    def drafts(self) -> list[Email]:
        """The unsent mail in open compose pages, those of background tasks included."""
        pages = [page for activity in self._running for page in activity.pages if page.build is mail.compose]
        return [mail.draft(page.entries) for page in pages if any(page.entries.values())]

    def _differences(self) -> list[Change]:
        return differences(self._start or self.state, self.state)

    @property
    def _page(self) -> Page | None:
        return self._front.page if self._front else None

    def _frame(self) -> Frame:
        status, ui = (SYSTEM_UI, system.status_bar()), self._front
        if not ui:
            return Frame([status, (system.LAUNCHER, system.launcher(APPS, self._launch))])
        ui.drift = self.drift
        roots = [build(ui) for build in (ui.page.build, ui.page.overlay) if build]
        for root in roots:
            self.drift.update(root)
        if time.monotonic() < self._loaded_at:
            system.unfinish(roots[0], self._spinner)
        windows = [status, *((ui.app.package, root) for root in roots)]
        if self._popup:
            windows.append((self._popup.package or ui.app.package, self._popup.view(ui, self._dismiss)))
        return Frame(windows)

    def _dismiss(self) -> None:
        self._popup = None

    def _touch(self, frame: Frame, action: Action) -> None:
        if action.type == "type" and not frame.front.bounds.holds(action.x, action.y):
            raise ActionRefused(f"There is no text field in front at ({action.x}, {action.y}).")
        if frame.front.bounds.holds(action.x, action.y):
            frame.deliver(action)
        elif self._front and action.type == "tap":
            self._front.show(None)

    def _launch(self, name: str, fresh: bool = False) -> None:
        app = next((app for app in APPS if name.strip().lower() in (app.label.lower(), app.package)), None)
        if not app:
            raise ActionRefused(f"The phone has no app {name}. It has: {', '.join(self.apps())}.")
        self._front = None if fresh else next((a for a in reversed(self._running) if a.app is app), None)
        if not self._front:
            self._front = Activity(app, self.state, self.drift)
            self._running.append(self._front)
        self._dismiss()

    def _press(self, key: str) -> None:
        if key == "home":
            self._front = self._popup = None
        elif key in ("back", "escape") and self._popup:
            self._dismiss()
        elif key in ("back", "escape") and self._front:
            self._front.back()
            if not self._front.pages:
                self._running.remove(self._front)
                self._front = None

    def _transfer(self, action: Action) -> None:
        local, remote = Path(action.file), PurePosixPath(action.path)
        if action.type == "push" and remote == PurePosixPath(DOWNLOADS):
            remote /= local.name
        if remote.parent != PurePosixPath(DOWNLOADS):
            raise ActionRefused(f"The demo phone keeps files in {DOWNLOADS} only, not at {action.path}.")
        file = self.state.file(remote.name)
        try:
            if action.type == "pull":
                if not file:
                    raise ActionRefused(f"The phone has no file {action.path}.")
                local.write_bytes(file.data)
            elif file:
                file.data = local.read_bytes()
            else:
                self.state.files.insert(0, File(remote.name, local.read_bytes()))
        except OSError as error:
            raise ActionRefused(f"Cannot {action.type} {action.file}: {error.strerror}.") from error

    def _drift(self, earlier: Page | None) -> None:
        page = self._page
        if not page or not (self.drift.popups or self.drift.slow_loads):
            return
        dice = self.drift.dice(self._actions)
        if self.drift.popups and dice.random() < _POPUP_CHANCE and self._popups_left and not page.overlay:
            self._popup = self._popups_left.pop(dice.randrange(len(self._popups_left)))
        if page is not earlier:
            slow = self.drift.slow_loads and dice.random() < _SLOW_CHANCE
            self._loaded_at = time.monotonic() + dice.uniform(0.1, 0.6) if slow else 0.0
            self._spinner = dice.random() < 0.5
