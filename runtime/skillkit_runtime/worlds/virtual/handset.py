"""The state of a phone around its apps: display, lock, focus, clipboard and the time that things take."""

import io
import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

from skillkit.slots import as_dumped
from skillkit.ui.action import Action, Key
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.android.fields import same_field
from skillkit_runtime.devices.android.gestures import DIGIT_0, KEY_CODES, SLEEP, WAKE, keyboard
from skillkit_runtime.devices.base import ActionRefused, Device
from skillkit_runtime.traces.trace import Step
from skillkit_runtime.worlds.virtual import screens
from skillkit_runtime.worlds.virtual.faults import Fault, NoReply, Trigger

Event = TypeVar("Event")

POWER = 26
_KEYS: dict[int, Key] = {code: key for key, code in KEY_CODES.items()}


@dataclass(frozen=True)
class Latency:
    """Seconds. A tap and a dump delay their reply; a transition and a launch go on after it."""

    tap: float = 0.0
    dump: float = 0.0
    transition: float = 0.0
    launch: float = 0.0

    @classmethod
    def realistic(cls) -> Self:
        return cls(tap=0.1, dump=0.1, transition=0.3, launch=0.8)


@dataclass(eq=False)
class Handset:
    """Tests may set any of the fields while the phone is served."""

    device: Device
    latency: Latency = Latency()
    serial: str = ""
    hardware_serial: str = ""
    """Where it differs from `serial`, as it does over Wi-Fi."""
    state: str = "device"
    """Or `unauthorized`, or `offline`."""
    awake: bool = True
    pin: str | None = None
    """The phone locks when it sleeps. Empty for a lock screen that a swipe opens, None for none."""
    locked: bool = False
    in_call: bool = False
    clipboard: str = ""
    refuses_clipboard: bool = False
    refuses_set_text: bool = False
    refuses_input: bool = False
    """Injected keys and touches are not permitted, as on a Xiaomi phone until a developer option is set."""
    secure: bool = False
    """The screen may not be captured."""
    automation_taken: bool = False
    """Another tool holds the automation service."""

    def __post_init__(self) -> None:
        self.actions: list[Action] = []
        """Every action that reached the device."""
        self.transitions = 0
        self.dumps = 0
        self.wrong_pins = 0
        self.servers = 0
        """How many uiautomator2 servers run."""
        self.last_touch: float | None = None
        """When a person last touched it, in monotonic time."""
        self.keyboard_shown = False
        self.home_package = ""
        self.stopped_apps: set[str] = set()
        self.scratch_files: dict[str, bytes] = {}
        self.event_listeners: list[Callable[[bytes], None]] = []
        self.busy = threading.RLock()
        """Held around every use of the device."""
        self._faults: list[tuple[Trigger, Fault]] = []
        self._call_faults: list[tuple[Callable[[str], object], Fault]] = []
        self._digits: str | None = None
        self._latest: Screen | None = None
        self._focus: tuple[Element, Screen] | None = None
        self._leaving: tuple[Screen, float, float] | None = None
        self._shuffle = random.Random(0)

    def after(self, trigger: Trigger, fault: Fault) -> None:
        """Once, just after the first step for which `trigger` holds has taken effect."""
        self._faults.append((trigger, fault))

    def before(self, trigger: Callable[[str], object], fault: Fault) -> None:
        """Once, before a call for which `trigger` holds is carried out: a uiautomator2 method, or `shell`."""
        self._call_faults.append((trigger, fault))

    def called(self, method: str) -> None:
        self._strike(self._call_faults, method)

    @cached_property
    def natural_size(self) -> tuple[int, int]:
        screen = self.current()
        return (screen.height, screen.width) if screen.rotation % 2 else (screen.width, screen.height)

    @property
    def moving(self) -> bool:
        return self._leaving is not None and time.monotonic() < self._leaving[2]

    def current(self) -> Screen:
        """The device's screen as it was last seen. Looking again could move a simulated load on."""
        return self._latest or self._observe()

    def shown(self) -> Screen:
        """What the display shows at this moment."""
        screen = self._observe()
        if self.locked or not self.awake:
            return screens.lock_screen(screen.bounds, self._digits)
        if self._leaving and self.moving:
            old, began, ends = self._leaving
            progress = (time.monotonic() - began) / (ends - began)
            return old if progress < 0.5 else screens.sliding_in(screen, progress)
        if (field := self._focused(screen)) and not field.focused:
            screen = screens.with_focus(screen, field)
        return screens.with_keyboard(screen) if self.keyboard_shown and not keyboard(screen) else screen

    def look(self) -> Screen:
        """The tree, read halfway through the time that a dump takes."""
        time.sleep(self.latency.dump / 2)
        with self.busy:
            screen = self.shown()
            self.dumps += 1
        time.sleep(self.latency.dump / 2)
        return screen

    def dump(self) -> str:
        screen = self.look()
        shuffled = Screen([], screen.rotation)
        shuffled.windows = self._shuffle.sample(screen.windows, len(screen.windows))
        return as_dumped(shuffled.to_xml().decode())

    def picture(self) -> bytes | None:
        with self.busy:
            if self.secure:
                return None
            if self.awake and not self.locked:
                return self.device.screenshot()
        from PIL import Image

        Image.new("RGB", self.natural_size).save(black := io.BytesIO(), "JPEG")
        return black.getvalue()

    def perform(self, action: Action) -> None:
        """Pass the action to the device. One that comes during a transition lands on the new screen."""
        with self.busy:
            before = self.current()
            self._latest = after = self.device.act(action)
            self.actions.append(action)
            self._follow(action, before, after)
        if self._faults:
            self._strike(self._faults, Step(screen=before, action=action, after=after))

    def _strike(self, faults: list[tuple[Callable[[Event], object], Fault]], event: Event) -> None:
        with self.busy:
            due = next((entry for entry in faults if entry[0](event)), None)
            if due is None:
                return
            faults.remove(due)
        if not callable(due[1]):
            if due[1] == "unplug":
                self.state = "offline"
            raise NoReply(due[1])
        due[1]()

    def inject(self, action: Action) -> None:
        """A touch or key. Like a phone, this says nothing when it has no effect."""
        time.sleep(self.latency.tap)
        if self.awake and not self.locked:
            with suppress(ActionRefused):
                self.perform(action)
        elif self.awake and action.type == "swipe":
            self.dismiss_lock_screen()

    def press(self, code: int) -> None:
        if code in (SLEEP, WAKE, POWER):
            self.awake = code == WAKE or (code == POWER and not self.awake)
            if not self.awake:
                self.locked, self._digits = self.pin is not None, None
        elif self.locked and self._digits is not None:
            self._press_on_pin_pad(self._digits, code)
        elif DIGIT_0 <= code < DIGIT_0 + 10:
            self.write(str(code - DIGIT_0))
        elif code in _KEYS:
            self.inject(Action(type="key", key=_KEYS[code]))

    def dismiss_lock_screen(self) -> None:
        if self.locked and self.pin:
            self._digits = ""
        else:
            self.locked = False

    def write(self, text: str, *, replace: bool = False) -> None:
        """Text for the focused field, as from a keyboard."""
        screen = self.current()
        field = self._focused(screen)
        last = self.actions[-1] if self.actions else None
        point = (screen.reach(field) or field.bounds.centre) if field else last and last.point
        # The tree does not tell what a password field or a canvas holds, so what was last typed stands in.
        hidden = field is None or (field.password and field.entered)
        held = field.entered if field and not hidden else last.text if last else ""
        if point:
            self.inject(Action(type="type", x=point[0], y=point[1], text=text if replace else held + text))

    def _press_on_pin_pad(self, digits: str, code: int) -> None:
        if code != KEY_CODES["enter"]:
            self._digits = digits + str(code - DIGIT_0)
        elif digits == self.pin:
            self.locked, self._digits = False, None
        else:
            self._digits = ""
            self.wrong_pins += 1

    def _observe(self) -> Screen:
        with self.busy:
            first, self._latest = self._latest is None, self.device.observe()
            if first and self._latest.package not in self.device.apps().values():
                self.home_package = self._latest.package
            return self._latest

    def _focused(self, screen: Screen) -> Element | None:
        """Not every device reports the focus, so the last field that was touched stands in."""
        touched = same_field(*self._focus, screen) if self._focus else None
        return touched or screen.focused_field

    def _follow(self, action: Action, before: Screen, after: Screen) -> None:
        if action.type == "key" and action.key == "home":
            self.home_package = after.package
        target = before.at(*action.point) if action.point else None
        on_field = target is not None and target.role == "field" and not after.focused_field
        self._focus = (target, before) if target and on_field else None
        opened = action.type == "launch" or after.package not in (before.package, self.home_package)
        seconds = self.latency.launch if opened else self.latency.transition
        if seconds and (opened or (action.type not in ("type", "scroll") and after.page != before.page)):
            self.transitions += not opened
            self._leaving = (before, time.monotonic(), time.monotonic() + seconds)
