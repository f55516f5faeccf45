"""Checks of the set-up. What they find holds no screen content, serial or key, so it can be shared."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from skillkit.errors import SkillkitError, UsageError
from skillkit.storage import home, write_private
from skillkit_runtime.agent.safety import journal
from skillkit_runtime.devices.android.adb import Server, advice
from skillkit_runtime.devices.android.service import Service
from skillkit_runtime.devices.android.status import read_status
from skillkit_runtime.interfaces.findings import Absent, Finding, finding_of
from skillkit_runtime.interfaces.self_test import self_test
from skillkit_runtime.models.loading import load_model
from skillkit_runtime.models.remote import RemoteModel


def examine(device: str | None) -> Iterator[Finding]:
    """With a device, test that one instead of looking for phones."""
    for finding in _findings(device):
        private = dict.fromkeys({str(Path.home())} - {"/"}, "~")
        if (finding.check, finding.status) == ("connection", "broken"):
            private |= dict.fromkeys(filter(None, (device, *_serials())), "DEVICE")
        detail = finding.detail
        for text in sorted(private, key=len, reverse=True):
            detail = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", private[text], detail)
        yield replace(finding, detail=detail)


def _serials() -> Iterator[str]:
    """Over Wi-Fi, a phone has two."""
    with suppress(SkillkitError):
        server = Server()
        for serial in server.phones():
            yield serial
            with suppress(SkillkitError):
                yield read_status(Service(server.choose(serial))).name


def _findings(device: str | None) -> Iterator[Finding]:
    versions = f"{version('skillkit-gui')}, uiautomator2 {version('uiautomator2')}"
    yield Finding("skillkit", "ok", f"{versions}, Python {platform.python_version()}, {platform.system()}")
    yield finding_of("git", _git)
    yield finding_of("state folder", _state)
    yield finding_of("model", _model)
    yield finding_of("train extra", lambda: _extra("train", "local: models", "torch", "transformers"))
    yield finding_of("browser extra", lambda: _extra("browser", "--device browser:URL", "playwright"))
    if device is not None:
        yield from self_test(device)
        return
    yield (adb := finding_of("adb", _adb))
    if adb.status == "ok":
        yield finding_of("phone", _phones)


def _git() -> str:
    if not (git := shutil.which("git")):
        raise UsageError("Not found. Install git and put it on the PATH.")
    return subprocess.run([git, "--version"], capture_output=True, text=True).stdout.strip()


def _state() -> str:
    write_private(probe := home() / ".doctor", b"-", durable=True)
    probe.unlink()
    return f"can be written; {len(journal.unresolved())} actions wait for `skillkit resolve`"


def _extra(name: str, use: str, *modules: str) -> str:
    if not all(map(find_spec, modules)):
        raise Absent(f"Needed for {use} only: pip install 'skillkit-gui[{name}]'")
    return "installed"


def _model() -> str:
    name, api_base = (os.environ.get(f"SKILLKIT_{key}", "").strip() for key in ("MODEL", "API_BASE"))
    if not name:
        raise Absent(
            "Known skills replay without one. For new tasks set SKILLKIT_MODEL to PROVIDER/NAME, with the "
            "provider's key, or to a model of your own server, with its URL in SKILLKIT_API_BASE."
        )
    model = load_model(name, api_base or None)
    if isinstance(model, RemoteModel):
        return f"{model.address['model']} is set up; no request was sent"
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
        raise Absent("None is connected. Plug one in with USB debugging on, or try --device demo.")
    if unready := [state for state in states if state != "device"]:
        raise UsageError(" ".join(f"A phone is {advice(state)}" for state in unready))
    return f"{len(states)} ready. `skillkit devices` names them, and `doctor --device SERIAL` tests one."
