"""What a phone says about itself before it is driven, asked in one round trip."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from skillkit.storage import home
from skillkit_runtime.devices.android.service import Service

_QUESTIONS = (
    "echo serial; getprop ro.serialno",
    "dumpsys power | grep -E 'mWakefulness=|astUserActivityTime='",
    "dumpsys window policy | grep -iE 'showing|secure='",
    "dumpsys telephony.registry | grep mCallState=",
)
_SHARED_SERIALS = re.compile("EMULATOR.*|0123456789ABCDEF|unknown|")


@dataclass(frozen=True)
class Status:
    name: str
    """The hardware serial, which is the same over USB and Wi-Fi."""
    awake: bool
    locked: bool
    secure: bool
    """The lock screen wants more than a swipe."""
    in_call: bool
    idle: float | None
    """Seconds since the last touch or key, a program's included. None if the phone does not say."""


def read_status(service: Service) -> Status:
    answer = service.ask("; ".join(_QUESTIONS))
    serial = found[1] if (found := re.search(r"^serial\r?\n(\S*)\r?$", answer, re.MULTILINE)) else ""
    ages = re.findall(r"astUserActivityTime=\d+ \((\d+) ms ago", answer)
    return Status(
        name=service.link.serial if _SHARED_SERIALS.fullmatch(serial) else serial,
        awake=not re.search("mWakefulness=(Asleep|Dozing|Dreaming)", answer),
        locked=bool(re.search(r"\b(showing|mIsShowing|mShowingLockscreen)=true", answer)),
        secure="secure=false" not in answer,
        in_call=bool(re.search("mCallState=[12]", answer)),
        idle=min(map(int, ages)) / 1000 if ages else None,
    )


def folder_of(name: str) -> Path:
    """Where the private state about one phone is kept."""
    return home("phones", quote(name, safe="").replace(".", "%2E"))
