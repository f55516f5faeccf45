"""From the value of --device to a connected Device."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skillkit.errors import UsageError
from skillkit_runtime.devices.base import Device

if TYPE_CHECKING:
    from skillkit_runtime.worlds.demo.phone import DemoPhone

DEMO = "demo"


@dataclass(frozen=True)
class Connection:
    device: Device
    demo: DemoPhone | None = None
    """The simulated phone behind `device`, where that is the demo phone."""
    throwaway: bool = False
    """The device's state ends with the connection."""

    def changes(self) -> list[str]:
        """What the demo phone now holds that it did not. No other device can tell."""
        return self.demo.changes() if self.demo else []


@contextmanager
def open_device(name: str | None, *, attended: bool) -> Iterator[Connection]:
    """`demo`, `browser:URL`, `world:DIR`, a serial or HOST:PORT. None means the one connected phone."""
    if name is not None and not name.strip():
        raise UsageError("--device is empty. Give a serial, demo or browser:URL, or leave the option out.")
    if name and name.startswith("browser:"):
        from skillkit_runtime.devices.browser.device import BrowserDevice

        with closing(BrowserDevice(name.removeprefix("browser:"))) as browser:
            yield Connection(browser)
        return
    if name and name.startswith("world:"):
        from skillkit_runtime.worlds.rebuilt.world import World

        yield Connection(World.load(name.removeprefix("world:")), throwaway=True)
        return

    from skillkit_runtime.devices.android.adb import Server
    from skillkit_runtime.devices.android.device import AndroidDevice

    if name != DEMO:
        with AndroidDevice(name, attended=attended) as device:
            yield Connection(device)
        return

    from skillkit_runtime.worlds.demo.phone import DemoPhone
    from skillkit_runtime.worlds.virtual.phone import VirtualPhone

    demo = DemoPhone()
    with (
        VirtualPhone(demo) as phone,
        AndroidDevice(phone.serial, server=Server(phone.port), private_name=DEMO) as device,
    ):
        yield Connection(device, demo, throwaway=True)
