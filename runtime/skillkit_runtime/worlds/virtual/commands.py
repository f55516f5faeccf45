"""The programs on the phone that adb clients use."""

import hashlib
import io
import re
import time
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from skillkit.ui.action import Action
from skillkit_runtime.devices.android.apps import MULTIPLE_TASK
from skillkit_runtime.devices.android.gestures import KEY_CODES
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.worlds.virtual import person
from skillkit_runtime.worlds.virtual.handset import Handset
from skillkit_runtime.worlds.virtual.rpc import KEY_NAMES, SDK, stroke
from skillkit_runtime.worlds.virtual.storage import SCRATCH, read_file

_ACTIVITY = ".MainActivity"


class Failed(Exception):
    def __init__(self, message: str = "", status: int = 1) -> None:
        self.output, self.status = _lines(message), status


def _lines(text: str) -> bytes:
    return f"{text}\n".encode(errors="replace") if text else b""


def _option(words: tuple[str, ...], name: str) -> str:
    return words[words.index(name) + 1] if name in words else ""


@cache
def _installed_jar() -> str:
    """The hash that the client expects, so that it never pushes its server."""
    package = find_spec("uiautomator2")
    jar = Path(package.origin or "" if package else "").with_name("assets") / "u2.jar"
    return hashlib.md5(jar.read_bytes(), usedforsecurity=False).hexdigest()


class Commands:
    """Each public method is the program of that name."""

    def __init__(self, phone: Handset) -> None:
        self._phone = phone

    def __call__(self, words: list[str], piped: bytes) -> bytes:
        name, *arguments = words[1:] if words[0] in ("toybox", "exec") else words
        if name == "grep":
            return _grep(arguments, piped)
        if name.startswith("_") or not hasattr(self, name):
            raise Failed(f"/system/bin/sh: {name}: inaccessible or not found", 127)
        output = getattr(self, name)(*arguments)
        return output if isinstance(output, bytes) else _lines(output or "")

    def echo(self, *words: str) -> bytes:
        return _lines(" ".join(words)) or b"\n"

    def cat(self, path: str) -> bytes:
        if (data := read_file(self._phone, path)) is None:
            raise Failed(f"{path}: No such file or directory")
        return data

    def rm(self, *paths: str) -> None:
        for path in paths:
            self._phone.scratch_files.pop(path, None)

    def md5sum(self, path: str) -> str:
        if path == f"{SCRATCH}/u2.jar" and path not in self._phone.scratch_files:
            return f"{_installed_jar()}  {path}"
        return f"{hashlib.md5(self.cat(path), usedforsecurity=False).hexdigest()}  {path}"

    def getprop(self, name: str = "") -> bytes:
        properties = {
            "ro.serialno": self._phone.hardware_serial or self._phone.serial,
            "ro.product.brand": "skillkit", "ro.product.model": "Virtual phone",
            "ro.product.cpu.abi": "arm64-v8a", "ro.build.version.release": "14",
            "ro.build.version.sdk": str(SDK), "sys.boot_completed": "1",
        }  # fmt: skip
        listing = "\n".join(f"[{key}]: [{value}]" for key, value in properties.items())
        return self.echo(properties.get(name, "") if name else listing)

    def wm(self, subject: str) -> str:
        if subject == "dismiss-keyguard":
            self._phone.dismiss_lock_screen()
            return ""
        size = "Physical size: {}x{}".format(*self._phone.natural_size)
        return {"size": size, "density": "Physical density: 420"}[subject]

    def dumpsys(self, service: str, *_: str) -> str:
        phone = self._phone
        match service:
            case "power":
                idle = time.monotonic() - phone.last_touch if phone.last_touch else 3600
                return (
                    f"  mWakefulness={'Awake' if phone.awake else 'Asleep'}\n"
                    f"  mHoldingDisplaySuspendBlocker={str(phone.awake).lower()}\n"
                    f"  lastUserActivityTime=1 ({int(idle * 1000)} ms ago)"
                )
            case "window":
                return (
                    f"  mCurrentFocus=Window{{1 u0 {phone.current().package}/{_ACTIVITY}}}\n"
                    + f"    showing={phone.locked}\n    secure={bool(phone.pin)}".lower()
                )
            case "telephony.registry":
                return f"  mCallState={2 if phone.in_call else 0}"
            case "display":
                return f"  mViewport: orientation={phone.current().rotation}"
            case "SurfaceFlinger":
                return "Display 0 (HWC display 0): port=0"
        raise Failed(f"Can't find service: {service}")

    def pm(self, *words: str) -> str:
        if words[:2] == ("list", "packages"):
            return "\n".join(f"package:{package}" for package in self._packages())
        if words[0] not in ("query-activities", "resolve-activity"):
            raise Failed(f"Unknown command: {words[0]}")
        packages = [words[-1]] if words[-1] in self._packages() else self._packages()
        if "android.intent.category.HOME" in words:
            self._phone.current()
            packages = [self._phone.home_package]
        return "\n".join(f"priority=0 isDefault=true\n  {package}/{_ACTIVITY}" for package in packages)

    def cmd(self, service: str, *words: str) -> str:
        return self.pm(*words) if service == "package" else {"activity": self.am}[service](*words)

    def ps(self, *_: str) -> str:
        running = [package for package in self._packages() if package not in self._phone.stopped_apps]
        rows = (f"u0_a{pid} {pid} 1 0 0 0 0 S {package}" for pid, package in enumerate(running, 100))
        return "\n".join(["USER PID PPID VSZ RSS WCHAN ADDR S NAME", *rows])

    def am(self, verb: str, *words: str) -> str:
        if verb == "broadcast":
            return "Broadcast completed: result=0"
        if verb == "force-stop":
            self._phone.stopped_apps.add(words[-1])
            if self._phone.current().package == words[-1]:
                self._phone.press(KEY_CODES["home"])
            return ""
        if verb != "start":
            raise Failed(f"Unknown command: {verb}")
        app = _option(words, "-n").partition("/")[0] or _option(words, "-d")
        self._launch(app, fresh=bool(int(_option(words, "-f") or "0", 0) & MULTIPLE_TASK))
        return "Starting: Intent { }"

    def monkey(self, *words: str) -> str:
        self._launch(_option(words, "-p"), fresh=False)
        return "Events injected: 1"

    def input(self, verb: str, *words: str) -> None:
        if verb == "text":
            self._phone.write(words[0].replace("%s", " "))
        elif verb == "keyevent":
            for name in (word.lower().removeprefix("keycode_").removeprefix("dpad_") for word in words):
                self._phone.press(int(name) if name.isdecimal() else KEY_NAMES.get(name, 0))
        else:
            numbers = [float(word) for word in words]
            x, y, x2, y2, milliseconds, *_ = {"tap": [*numbers, *numbers, 0], "swipe": [*numbers, 300]}[verb]
            self._phone.inject(stroke(x, y, x2, y2, milliseconds))

    def ime(self, *_: str) -> str:
        return "org.skillkit.inputmethod/.Keyboard"

    def settings(self, verb: str, *words: str) -> str:
        return "" if verb != "get" else self.ime() if "default_input_method" in words else "null"

    def screencap(self, *words: str) -> bytes:
        from PIL import Image

        if (picture := self._phone.picture()) is None:
            raise Failed
        Image.open(io.BytesIO(picture)).save(png := io.BytesIO(), "PNG", compress_level=1)
        return self._deliver(png.getvalue(), words[-1] if words and "/" in words[-1] else "/dev/tty")

    def uiautomator(self, _verb: str, *words: str) -> bytes:
        path = words[-1] if words and "/" in words[-1] else "/sdcard/window_dump.xml"
        return self._deliver(self._phone.dump().encode(), path) + _lines(f"UI hierchary dumped to: {path}")

    def getevent(self, *_: str) -> str:
        return person.INPUT_DEVICES

    def _deliver(self, data: bytes, path: str) -> bytes:
        if path in ("/dev/tty", "/dev/stdout"):
            return data
        self._phone.scratch_files[path] = data
        return b""

    def _packages(self) -> list[str]:
        with self._phone.busy:
            return list(dict.fromkeys(self._phone.device.apps().values()))

    def _launch(self, app: str, *, fresh: bool) -> None:
        try:
            fresh = fresh or app in self._phone.stopped_apps
            self._phone.stopped_apps.discard(app)
            action = Action(type="launch", app=app)
            self._phone.perform(Action(type="launch", app=app, fresh=True) if fresh else action)
        except ActionRefused as error:
            raise Failed("Error: Activity not started, unable to resolve Intent") from error


def _grep(arguments: list[str], piped: bytes) -> bytes:
    flags = "".join(word for word in arguments if word.startswith("-"))
    pattern = re.compile(arguments[-1].encode(), re.IGNORECASE if "i" in flags else 0)
    if found := [line for line in piped.splitlines(keepends=True) if pattern.search(line)]:
        return b"".join(found)
    raise Failed
