"""A person's live use of a phone, as an Episode. Touches come from `getevent`, typed text from the tree."""

import re
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from skillkit.errors import SkillkitError
from skillkit.ui.action import Action
from skillkit.ui.element import MASK, Bounds, Element
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.android.apps import is_icon
from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.devices.android.fields import full_text, same_field
from skillkit_runtime.devices.android.gestures import Point, keyboard
from skillkit_runtime.devices.android.recognition import KERNEL_KEYS, recognise
from skillkit_runtime.devices.android.touches import Touch, Touches, on_display
from skillkit_runtime.traces.trace import Episode, Step

_BETWEEN_DUMPS = 0.02
_ANNOUNCED_AFTER = 1.5
_TYPING_KEY = re.compile(r"KEY_(\w|SPACE|BACKSPACE|DELETE|DOT|COMMA|MINUS|SLASH)")


def watch(
    device: AndroidDevice,
    stop: threading.Event,
    on_step: Callable[[Step], object],
    on_ready: Callable[[], object] = lambda: None,
) -> Episode:
    """Record until `stop` is set. Touches count from the moment at which `on_ready` is called."""
    with closing(Touches(device.service)) as touches:
        recorder = _Recorder(device, touches.natural_size, on_step)
        on_ready()
        while True:
            last = stop.wait(_BETWEEN_DUMPS)
            screen = device.service.at_rest() if last else device.observe()
            # Read after the dump: a touch that this dump already shows is then sure to be among them.
            for touch in touches.take():
                recorder.touched(touch, screen)
            if last or not touches.finger_down:
                recorder.saw(screen)
            if last:
                return recorder.finish()


@dataclass
class _Typing:
    screen: Screen
    field: Element
    text: str
    entered_on: Screen | None = None
    """The screen on which the keyboard's corner key was pressed: Enter, Search, Send or a new line."""


class _Recorder:
    def __init__(self, device: AndroidDevice, size: Point, on_step: Callable[[Step], object]) -> None:
        self._device, self._size, self._on_step = device, size, on_step
        self._steps: list[Step] = []
        self._announced = 0
        self._typing: _Typing | None = None
        self._touched_at = 0.0
        self._passwords: set[str] = set()
        self._screen = self._masked(device.observe())

    def touched(self, touch: Touch, following: Screen) -> None:
        self._touched_at = time.monotonic()
        if isinstance(touch, str):
            if touch in KERNEL_KEYS:
                self._add(Action(type="key", key=KERNEL_KEYS[touch]))
            elif _TYPING_KEY.fullmatch(touch):
                self._on_keyboard(corner=False)
            return
        path = [on_display(share, self._size, self._screen.rotation) for share in touch.path]
        size = (self._size[1], self._size[0]) if self._screen.rotation % 2 else self._size
        if self._focusing_tap() and not keyboard(self._screen) and _key_area(following, path[0]):
            # Typing began before any dump had shown the keyboard.
            self._screen = self._masked(following)
        action = recognise(self._screen, path, touch.seconds, size)
        if action.point and (keys := _key_area(self._screen, action.point)):
            corner = keys.right - action.x < keys.width * 0.18 and keys.bottom - action.y < keys.height * 0.3
            self._on_keyboard(corner=corner and action.type == "tap")
        elif touch.fingers > 1:
            raise SkillkitError("A gesture with two fingers cannot be replayed. Teach again with one finger.")
        else:
            self._add(action)

    def saw(self, screen: Screen) -> None:
        self._screen = screen = self._masked(screen)
        if typing := self._typing:
            field = same_field(typing.field, typing.screen, screen)
            if field and typing.entered_on and len(field.entered) > len(typing.text):
                typing.entered_on = None
            if field and not typing.entered_on:
                typing.text = full_text(self._device.service, field)
        elif self._steps:
            self._steps[-1].after = screen
            self._notice_launch(self._steps[-1], screen)
            if time.monotonic() - self._touched_at > _ANNOUNCED_AFTER and not self._focusing_tap():
                self._announce()

    def finish(self) -> Episode:
        self._end_typing()
        self._announce()
        return Episode(steps=self._steps, end=self._screen)

    def _add(self, action: Action) -> None:
        self._end_typing()
        self._announce()
        self._steps.append(Step(screen=self._screen, action=action, after=self._screen))

    def _announce(self) -> None:
        for step in self._steps[self._announced :]:
            self._on_step(step)
        self._announced = len(self._steps)

    def _focusing_tap(self) -> Step | None:
        """The last step, if it was a tap on a field: typing there would include it."""
        step = self._steps[-1] if self._announced < len(self._steps) else None
        on_field = step and step.action.type == "tap" and step.target and step.target.role == "field"
        return step if on_field else None

    def _on_keyboard(self, *, corner: bool) -> None:
        screen, typing = self._screen, self._typing
        field = screen.focused_field
        if typing and (typing.entered_on or field is not same_field(typing.field, typing.screen, screen)):
            self._end_typing()
        if field is None:
            raise SkillkitError("The app does not show what is typed into it, so this cannot be taught.")
        self._typing = self._typing or _Typing(screen, field, field.entered)
        if corner:
            self._typing.entered_on = screen

    def _end_typing(self) -> None:
        typing, self._typing = self._typing, None
        if typing is None:
            return
        screen, field = typing.screen, typing.field
        tap = self._focusing_tap()
        if tap and tap.target and same_field(tap.target, tap.screen, screen) is field:
            screen, field = tap.screen, tap.target
        secret = self._secret_name(field) if typing.text == MASK else None
        if secret or typing.text != field.entered:
            if tap and tap.target is field:
                self._steps.pop()
            x, y = screen.reach(field) or field.bounds.centre
            action = Action(type="type", x=x, y=y, text=typing.text)
            after = typing.entered_on or self._screen
            self._steps.append(Step(screen=screen, action=action, after=after, secret=secret))
        if typing.entered_on:
            enter = Action(type="key", key="enter")
            self._steps.append(Step(screen=typing.entered_on, action=enter, after=self._screen))

    def _notice_launch(self, step: Step, after: Screen) -> None:
        """A tap on a launcher's icon becomes a launch, which replaces the search for that icon too."""
        launcher, home = self._device.launcher, step.screen.package
        if step.action.type != "tap" or after.package == home or home != launcher.home_package:
            return
        if not (step.target and is_icon(step.target) and launcher.learn(step.target.label, after.package)):
            return
        step.action = Action(type="launch", app=step.target.label)
        while len(self._steps) > 1 and (earlier := self._steps[-2]).after and earlier.after.package == home:
            if earlier.screen.package != home and earlier.action != Action(type="key", key="home"):
                break
            step.screen = self._steps.pop(-2).screen
            self._announced = min(self._announced, len(self._steps) - 1)

    def _masked(self, screen: Screen) -> Screen:
        """A password stays masked after the person has pressed "show"."""
        fields = [element for element in screen.elements if element.role == "field"]
        self._passwords |= {_identity(field) for field in fields if field.password}
        shown = {
            f.entered for f in fields if f.entered and not f.password and _identity(f) in self._passwords
        }
        return screen.rewritten(lambda text: MASK if text in shown else text) if shown else screen

    def _secret_name(self, field: Element) -> str:
        labels = (label for label, package in self._device.apps().items() if package == field.package)
        app, name = (
            re.findall("[A-Z0-9]+", text.upper()) for text in (next(labels, ""), field.label or field.id)
        )
        if not (app and app[0][0].isalpha()):
            app = re.findall("[A-Z0-9]+", field.package.upper())
        return "_".join(dict.fromkeys([*app, *(name or ["PASSWORD"])]))


def _key_area(screen: Screen, point: Point) -> Bounds | None:
    keys = keyboard(screen)
    return keys.bounds if keys and keys.bounds.holds(*point) else None


def _identity(field: Element) -> str:
    return field.resource_id or f"{field.package} {field.label or field.bounds}"
