"""The one step loop. Every action, whoever chose it, passes the guard here and enters the trace."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import TypeVar

from skillkit.errors import SkillkitError
from skillkit.ui import widgets
from skillkit.ui.action import Action
from skillkit.ui.element import MASK, Element
from skillkit.ui.locator import Locator
from skillkit.ui.origin import origin
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.gestures import gesture
from skillkit_runtime.agent.limits import Budget
from skillkit_runtime.agent.person import Person
from skillkit_runtime.agent.safety.barred import barred_apps, blanked
from skillkit_runtime.agent.safety.guard import Guard, at_stake
from skillkit_runtime.agent.safety.secrets import Secrets
from skillkit_runtime.devices.base import ActionRefused, Device
from skillkit_runtime.traces.masking import is_password, without_password
from skillkit_runtime.traces.store import TraceWriter
from skillkit_runtime.traces.trace import Actor, Episode, Step

Found = TypeVar("Found")

_POLL_SECONDS = 0.02
_LOADING = 5  # A spinner or a launch gets this many times the device's patience.


@dataclass(frozen=True)
class Mark:
    """What the actor says about its action."""

    by: Actor
    irreversible: bool | None = None
    judged: bool = False
    note: str = ""
    secret: str | None = None


class Driver:
    def __init__(
        self,
        device: Device,
        writer: TraceWriter,
        guard: Guard,
        person: Person,
        budget: Budget,
        progress: Callable[[str], None],
    ) -> None:
        self.device, self.writer, self.guard, self.person = device, writer, guard, person
        self.budget, self.progress = budget, progress
        self.secrets = Secrets(person)
        self.barred = barred_apps()
        self.picture: bytes | None = None
        """A screenshot of the present screen, if one was taken. It goes with the next step."""
        self._handover = ""

    @property
    def episode(self) -> Episode:
        return self.writer.trace.episodes[-1]

    @property
    def screen(self) -> Screen:
        """The latest screen that has stopped moving."""
        return self.episode.end or self.look()

    def begin(self) -> None:
        self.writer.trace.episodes.append(Episode())

    def look(self) -> Screen:
        """Read the screen afresh."""
        last, now = self.episode.end, self._clean(self.device.observe())
        self.episode.end = now if last and last.state == now.state else self._settled(now)
        return self.episode.end

    def wait_for(self, probe: Callable[[Screen], Found | None]) -> Found | None:
        """What `probe` finds on the present screen, or on one that comes within the device's patience."""
        start = time.monotonic()
        while not (found := probe(self.screen)):
            if time.monotonic() - start >= self.device.patience * (_LOADING if self.screen.busy else 1):
                break
            time.sleep(_POLL_SECONDS)
            self.look()
        return found

    def hand_over(self, task: str) -> None:
        self.person.ask(f"Please do this on the device, then press Enter: {task}")
        self._handover = task
        self.look()

    def do(self, verb: str, target: Element | None, value: str, mark: Mark) -> None:
        """`target` must be an element of the present screen."""
        if verb != "set":
            self.perform(gesture(self.screen, verb, target, value), mark)
        elif widget := target and widgets.widget_around(target):
            self._set(widget, value, mark)
        else:
            self.do("type", target, value, mark)

    def perform(self, action: Action, mark: Mark) -> None:
        """Raises ActionRefused where nothing happened, and DeviceLost where nobody knows."""
        self.budget.check_time()
        step = Step(screen=self.screen, action=action, handover=self._handover, **asdict(mark))
        self._refuse_barred(action)
        if mark.secret and (field := step.target):
            action = action.model_copy(update={"text": self.secrets.reveal(mark.secret, field)})
            step.action = action.model_copy(update={"text": MASK})
        # A suite's passwords are made up, and its traces are learned from.
        if is_password(step) and self.writer.trace.task is None:
            self.writer.passwords += (action.text,)
        if self.guard.admit(step) or mark.secret:
            self._refuse_if_changed(step)
        if self.picture:
            step.picture, self.picture = self.writer.attach(self.picture, ".jpg"), None
        self.guard.sending(step, self.writer.passwords)
        self.episode.steps.append(step)
        try:
            self.episode.end = step.after = self._settled(self._clean(self.device.act(action)), step)
        except ActionRefused:
            self.guard.not_sent(self.episode.steps.pop())
            raise
        finally:
            self.writer.save()
        self._handover = ""
        told = without_password(step, self.writer.passwords)
        self.progress(f"{len(self.episode.steps):>3}  {mark.by:<5}  {told}")

    def _set(self, widget: Element, value: str, mark: Mark) -> None:
        locator = Locator.learn(self.screen, widget)
        moves = widgets.moves(self.screen, widget, value)
        with suppress(StopIteration):
            advance: Callable[[], Action] = moves.__next__
            while True:
                try:
                    action = advance()
                except SkillkitError as error:
                    raise ActionRefused(str(error)) from error
                self.perform(action, mark)
                advance = lambda: moves.send((self.screen, locator.find(self.screen)))  # noqa: E731

    def _refuse_barred(self, action: Action) -> None:
        if not self.barred:
            return
        app = self.opened_by(action.app) if action.type == "launch" else self.screen.package
        if app in self.barred and not (action.type == "key" and action.key in ("back", "home")):
            raise ActionRefused("The user has barred this app.")

    def _refuse_if_changed(self, step: Step) -> None:
        """A person's yes was for the values that they saw."""
        now = step.model_copy(update={"screen": self.look()})
        if (now.screen.page, str(now), at_stake(now)) != (step.screen.page, str(step), at_stake(step)):
            raise ActionRefused("The screen changed while the question was open, so nothing was sent.")

    def allowed_apps(self) -> list[str]:
        return [label for label, package in self.device.apps().items() if package not in self.barred]

    def package_of(self, app: str) -> str:
        if "." in app:
            return app
        return next((p for label, p in self.device.apps().items() if label.casefold() == app.casefold()), app)

    def opened_by(self, app: str) -> str:
        """The package or origin that launching this label, package or URL leads to."""
        return origin(app) if "://" in app else self.package_of(app)

    def _clean(self, screen: Screen) -> Screen:
        screen = blanked(screen, self.barred)
        shown = (text for w in screen.windows for e in w.walk() for text in (e.text, e.description, e.hint))
        return screen.rewritten(self.secrets.redact) if self.secrets.named_in("\n".join(shown)) else screen

    def _reaction_time(self, step: Step | None) -> float:
        """How long an unchanged screen may still be the old one."""
        if step is None or step.action.type in ("type", "push", "pull"):
            return 0
        if step.action.type == "launch":
            package = self.package_of(step.action.app)
            if "." not in package:
                return self.device.patience  # Whether this label names the app in front is not known.
            in_front = package == step.screen.package
            return self.device.patience * (_LOADING if not in_front else 0.5 if step.action.fresh else 0)
        if step.action.type == "scroll" or (step.target and step.target.role == "field"):
            return self.device.patience / 20
        return self.device.patience * (1 if step.irreversible else 0.5)

    def _settled(self, screen: Screen, step: Step | None = None) -> Screen:
        """Wait until the screen has reacted to the step, has loaded, and is in the same place twice running."""
        patience, start = self.device.patience, time.monotonic()
        reaction = self._reaction_time(step)
        loading = 0 if step is None or step.screen.busy else patience * _LOADING
        while patience:
            waited = time.monotonic() - start
            old = step is not None and waited < reaction and screen.state == step.screen.state
            pending = old or (screen.busy and waited < loading)
            if pending:
                time.sleep(_POLL_SECONDS)
            last, screen = screen, self._clean(self.device.observe())
            still = [e.bounds for e in last.elements] == [e.bounds for e in screen.elements]
            if not pending and (still or waited > patience * 2):
                break
        return screen
