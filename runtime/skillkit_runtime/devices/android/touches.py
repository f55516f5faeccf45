"""A person's strokes and key presses, decoded from the kernel's input events."""

import re
import select
from dataclasses import dataclass, field

from skillkit.errors import UsageError
from skillkit_runtime.devices.android.gestures import Point
from skillkit_runtime.devices.android.service import FAILURES, Service
from skillkit_runtime.devices.base import DeviceLost

Share = tuple[float, float]
"""A place on the panel, from 0 to 1 along its own axes, which do not turn with the picture."""

_X, _Y = "ABS_MT_POSITION_X", "ABS_MT_POSITION_Y"
_AXIS = re.compile(rf"({_X}|{_Y})\s*: value (-?\d+), min (-?\d+), max (\d+)")
_EVENT = re.compile(r"\[\s*([\d.]+)\] (\S+): +EV_\w+ +(\w+) +(\w+)")


@dataclass
class Stroke:
    path: list[Share] = field(default_factory=list)
    began: float = 0.0
    seconds: float = 0.0
    fingers: int = 1


Touch = Stroke | str
"""A key goes by its kernel name, such as KEY_BACK."""


def on_display(share: Share, natural_size: tuple[int, int], rotation: int) -> Point:
    (across, down), (width, height) = share, natural_size
    for _ in range(rotation):
        across, down, width, height = down, 1 - across, height, width
    return min(int(across * width), width - 1), min(int(down * height), height - 1)


class _Panel:
    """One touch screen. It repeats no value that has not changed, even for a new finger in the same slot."""

    def __init__(self, axes: dict[str, tuple[int, int, int]]) -> None:
        self.stroke: Stroke | None = None
        self._axes = axes
        self._values: dict[tuple[int, str], int] = {}
        self._slot = self._first = 0
        self._down: set[int] = set()

    def feed(self, moment: float, code: str, value: str) -> Stroke | None:
        if code == "ABS_MT_SLOT":
            self._slot = int(value, 16)
        elif code in self._axes:
            self._values[self._slot, code] = int(value, 16)
        elif code == "ABS_MT_TRACKING_ID" and value != "ffffffff":
            self._down.add(self._slot)
            if not self.stroke:
                self.stroke, self._first = Stroke(began=moment), self._slot
        elif code == "ABS_MT_TRACKING_ID" or (code, value) == ("BTN_TOUCH", "UP"):
            self._down -= {self._slot} if code == "ABS_MT_TRACKING_ID" else self._down
        elif code == "SYN_REPORT" and (stroke := self.stroke):
            stroke.path.append((self._share(_X), self._share(_Y)))
            stroke.fingers = max(stroke.fingers, len(self._down))
            if not self._down:
                stroke.seconds, self.stroke = moment - stroke.began, None
                return stroke
        return None

    def _share(self, axis: str) -> float:
        initial, low, high = self._axes[axis]
        return min(max((self._values.get((self._first, axis), initial) - low + 0.5) / (high - low + 1), 0), 1)


class Decoder:
    def __init__(self, devices: str) -> None:
        """`devices` is the output of `getevent -lp`."""
        self._rest = ""
        self._panels: dict[str, _Panel] = {}
        for path, section in re.findall(r"add device \d+: (\S+)(.*?)(?=add device|\Z)", devices, re.DOTALL):
            axes = {name: (int(now), int(low), int(high)) for name, now, low, high in _AXIS.findall(section)}
            if len(axes) == 2 and "INPUT_PROP_POINTER" not in section:
                self._panels[path] = _Panel(axes)
        if not self._panels:
            raise UsageError(
                "The phone does not let `getevent` read a touch screen, so it cannot be watched."
            )

    @property
    def finger_down(self) -> bool:
        return any(panel.stroke for panel in self._panels.values())

    def feed(self, text: str) -> list[Touch]:
        """The touches that end in this piece of `getevent -lt`'s output."""
        lines, _, self._rest = (self._rest + text).rpartition("\n")
        touches: list[Touch] = []
        for moment, source, code, value in _EVENT.findall(lines):
            if code.startswith("KEY_") and value == "DOWN":
                touches.append(code)
            elif source in self._panels and (stroke := self._panels[source].feed(float(moment), code, value)):
                touches.append(stroke)
        return touches


class Touches(Decoder):
    """The live events of a phone."""

    def __init__(self, service: Service) -> None:
        super().__init__(service.ask("getevent -lp"))
        # The last size named is the override, where there is one.
        width, height = re.findall(r"(\d+)x(\d+)", service.ask("wm size"))[-1]
        self.natural_size = int(width), int(height)
        self._stream = service.retrying(lambda: service.link.shell("getevent -lt", stream=True))

    def take(self) -> list[Touch]:
        """Those that have ended since the last call. Never waits."""
        touches = []
        try:
            while select.select([self._stream.conn], [], [], 0)[0]:
                if not (data := self._stream.recv(65536)):
                    raise EOFError
                touches += self.feed(data.decode(errors="replace"))
        except FAILURES as error:
            raise DeviceLost("The phone stopped reporting touches. Check its cable or Wi-Fi.") from error
        return touches

    def close(self) -> None:
        self._stream.close()
