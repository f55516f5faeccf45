"""Checks of the set-up. What they find holds no screen content and no key, so it can be shared."""

import os
import platform
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from typing import Literal

from skillkit.errors import SkillkitError, UsageError
from skillkit_runtime.devices.android.adb import Server, advice
from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.devices.android.touches import Touches
from skillkit_runtime.devices.base import Device
from skillkit_runtime.interfaces.connect import open_device
from skillkit_runtime.models.loading import load_model
from skillkit_runtime.models.remote import RemoteModel


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "absent", "broken"]
    """What is absent is needed for some uses only."""
    detail: str


class _Absent(SkillkitError):
    pass


def _finding(check: str, probe: Callable[[], str]) -> Finding:
    try:
        return Finding(check, "ok", probe())
    except SkillkitError as error:
        return Finding(check, "absent" if isinstance(error, _Absent) else "broken", str(error))


def examine(device: str | None) -> Iterator[Finding]:
    """With a device, test that one instead of looking for phones."""
    versions = f"{version('skillkit-gui')}, uiautomator2 {version('uiautomator2')}"
    yield Finding("skillkit", "ok", f"{versions}, Python {platform.python_version()}, {platform.system()}")
    yield _finding("git", _git)
    yield _finding("model", _model)
    yield _finding("train extra", lambda: _extra("train", "local: models", "torch", "transformers"))
    yield _finding("browser extra", lambda: _extra("browser", "--device browser:URL", "playwright"))
    if device is not None:
        yield from _self_test(device)
        return
    yield (adb := _finding("adb", _adb))
    if adb.status == "ok":
        yield _finding("phone", _phones)


def _git() -> str:
    if not (git := shutil.which("git")):
        raise UsageError("Not found. Install git and put it on the PATH.")
    return subprocess.run([git, "--version"], capture_output=True, text=True).stdout.strip()


def _extra(name: str, use: str, *modules: str) -> str:
    if not all(map(find_spec, modules)):
        raise _Absent(f"Needed for {use} only: pip install 'skillkit-gui[{name}]'")
    return "installed"


def _model() -> str:
    name, api_base = (os.environ.get(f"SKILLKIT_{key}", "").strip() for key in ("MODEL", "API_BASE"))
    if not name:
        raise _Absent(
            "Known skills replay without one. For new tasks set SKILLKIT_MODEL to PROVIDER/NAME, with the "
            "provider's key, or to a model of your own server, with its URL in SKILLKIT_API_BASE."
        )
    model = load_model(name, api_base or None)
    if isinstance(model, RemoteModel):
        return f"{model._address['model']} is set up; no request was sent"
    if not find_spec("transformers"):
        raise UsageError(f"{name} needs the train extra.")
    return f"{name}, in this process"


def _adb() -> str:
    server = Server()
    server.phones()
    return f"server 1.0.{server.server_version()}"


def _phones() -> str:
    states = list(Server().phones().values())
    if not states:
        raise _Absent("None is connected. Plug one in with USB debugging on, or try --device demo.")
    if unready := [state for state in states if state != "device"]:
        raise UsageError(" ".join(f"A phone is {advice(state)}" for state in unready))
    return f"{len(states)} ready. `skillkit devices` names them, and `doctor --device SERIAL` tests one."


def _self_test(name: str) -> Iterator[Finding]:
    """Only reads, once the phone is awake: nothing is tapped, typed or opened."""
    start = time.monotonic()
    try:
        with open_device(name, attended=True) as connection:
            yield Finding("connection", "ok", _since(start))
            device = connection.device
            yield _finding("screen tree", lambda: _tree(device))
            yield _finding("screenshot", lambda: _picture(device))
            if isinstance(device, AndroidDevice):
                yield _finding("android", lambda: _android(device))
                yield _finding("apps", lambda: _apps(device))
                yield _finding("touches", lambda: _touches(device))
    except SkillkitError as error:
        yield Finding("connection", "broken", str(error))


def _since(start: float) -> str:
    return f"{(time.monotonic() - start) * 1000:.0f} ms"


def _tree(device: Device) -> str:
    start = time.monotonic()
    screen = device.observe()
    if not screen.elements:
        raise UsageError("Empty. Open another app and try again; if it stays so, restart the phone.")
    return f"{len(screen.elements)} elements, {screen.width}x{screen.height}, {_since(start)}"


def _picture(device: Device) -> str:
    start = time.monotonic()
    if not (picture := device.screenshot()):
        raise _Absent("The app in front forbids screenshots. Its tree can still be used.")
    return f"{len(picture) // 1000} kB, {_since(start)}"


def _android(device: AndroidDevice) -> str:
    names = ("product.brand", "product.model", "build.version.release", "build.version.sdk")
    brand, model, release, sdk = (device.service.ask(f"getprop ro.{name}") for name in names)
    return f"{release} (API {sdk}), {brand} {model}"


def _apps(device: AndroidDevice) -> str:
    if not device.apps():
        raise UsageError("The phone lists no app that can be launched. Android 7 or later is needed.")
    return f"{len(device.apps())} can be launched"


def _touches(device: AndroidDevice) -> str:
    Touches(device.service).close()
    return "can be read, as `teach` needs"
