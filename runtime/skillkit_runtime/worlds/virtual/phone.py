"""A Device served as a phone, to skillkit's own Android code and to any other adb client."""

from dataclasses import dataclass
from typing import Self

from skillkit.ui.action import Action
from skillkit_runtime.worlds.virtual.handset import Handset, Latency
from skillkit_runtime.worlds.virtual.person import Person
from skillkit_runtime.worlds.virtual.server import AdbServer

__all__ = ["Handset", "Latency", "VirtualPhone"]


@dataclass(eq=False)
class VirtualPhone(Handset):
    """Served inside a `with` block, on `port` or else a free one."""

    port: int = 0

    def __enter__(self) -> Self:
        self.attached: list[Handset] = [self]
        """The phones that the server lists. Add another, or take this one out."""
        self._server = AdbServer(self.attached, self.port)
        self._person = Person(self)
        self.port = self._server.port
        self.serial = self.serial or f"virtual-{self.port}"
        return self

    def __exit__(self, *_: object) -> None:
        self._server.close()

    @property
    def environment(self) -> dict[str, str]:
        """The variables that point adb, uiautomator2 and skillkit at this phone."""
        return {"ANDROID_ADB_SERVER_PORT": str(self.port), "ANDROID_SERIAL": self.serial}

    @property
    def exports(self) -> str:
        """The same as a line for a shell."""
        return " ".join(["export", *(f"{name}={value}" for name, value in self.environment.items())])

    def touch(self, action: Action) -> None:
        """Do the action as a person would, so that `getevent` reports it. A launch taps the app's icon."""
        self._person.do(action)
