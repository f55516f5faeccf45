"""A harmless test of one device. It gives counts and times, and nothing that the screen shows."""

import io
import time
from collections.abc import Iterator

from PIL import Image

from skillkit.errors import SkillkitError, UsageError
from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.devices.android.status import read_status
from skillkit_runtime.devices.android.touches import Touches
from skillkit_runtime.devices.base import Device
from skillkit_runtime.interfaces.connect import open_device
from skillkit_runtime.interfaces.findings import Absent, Finding, finding_of


def self_test(name: str) -> Iterator[Finding]:
    """Nothing is tapped, typed or opened. The one input is the wake key."""
    start = time.monotonic()
    try:
        with open_device(name, attended=True) as connection:
            yield Finding("connection", "ok", _since(start))
            device = connection.device
            yield finding_of("screen tree", lambda: _tree(device))
            yield finding_of("screenshot", lambda: _picture(device))
            if isinstance(device, AndroidDevice):
                yield finding_of("android", lambda: _android(device))
                yield finding_of("input", lambda: _input(device))
                yield finding_of("phone state", lambda: _state(device))
                yield finding_of("apps", lambda: _apps(device))
                yield finding_of("touches", lambda: _touches(device))
    except (SkillkitError, OSError) as error:
        yield Finding("connection", "broken", str(error))


def _since(start: float) -> str:
    return f"{(time.monotonic() - start) * 1000:.0f} ms"


def _tree(device: Device) -> str:
    start = time.monotonic()
    screen = device.observe()
    if not screen.elements:
        raise UsageError("Empty. Open another app and try again; if it stays so, restart the phone.")
    took, controls = _since(start), [element for element in screen.elements if element.tappable]
    return (
        f"{len(screen.elements)} elements, {len(controls)} controls "
        f"({sum(bool(control.label) for control in controls)} labelled), "
        f"{screen.width}x{screen.height}, rotation {screen.rotation}, {took}"
    )


def _picture(device: Device) -> str:
    start = time.monotonic()
    if not (picture := device.screenshot()):
        raise Absent("The app in front forbids screenshots. Its tree can still be used.")
    took, (width, height) = _since(start), Image.open(io.BytesIO(picture)).size
    screen = device.observe()
    if screen.width > width or screen.height > height:
        raise UsageError(
            f"It is {width}x{height}, so it does not cover the tree's {screen.width}x{screen.height}."
        )
    return f"{width}x{height}, {len(picture) // 1000} kB, {took}"


def _android(device: AndroidDevice) -> str:
    names = ("product.brand", "product.model", "build.version.release", "build.version.sdk")
    brand, model, release, sdk = (device.service.ask(f"getprop ro.{name}") for name in names)
    return f"{release} (API {sdk}), {brand} {model}"


def _input(device: AndroidDevice) -> str:
    start = time.monotonic()
    device.test_input()
    return f"accepted, {_since(start)}"


def _state(device: AndroidDevice) -> str:
    if read_status(device.service).idle is None:
        raise Absent(
            "The phone does not say when it was last touched, so unattended runs cannot wait for that."
        )
    return "says when it was last touched, as unattended runs need"


def _apps(device: AndroidDevice) -> str:
    if not device.apps():
        raise UsageError("The phone lists no app that can be launched. Android 7 or later is needed.")
    if not device.launcher.home_package:
        raise Absent(
            f"{len(device.apps())} can be launched by package. No launcher was found to look up labels."
        )
    return f"{len(device.apps())} can be launched"


def _touches(device: AndroidDevice) -> str:
    Touches(device.service).close()
    return "can be read, as `teach` needs"
