"""Commands about phones: the demo phone for other tools, the connected ones, and their set-up."""

import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

import typer
from typer import Option

from skillkit.errors import NeedsPerson
from skillkit_runtime.interfaces.cli.options import AsJson, DeviceName
from skillkit_runtime.interfaces.cli.output import report, say
from skillkit_runtime.interfaces.cli.terminal import interrupt_on_signals

commands = typer.Typer()


@commands.command()
def phone(
    port: Annotated[int, Option(min=0, max=65535, help="Default: a free one.", show_default=False)] = 0,
    latency: Annotated[bool, Option("--latency", help="Take as long as a real phone does.")] = False,
    popups: Annotated[bool, Option("--popups", help="Interrupt with dialogs.")] = False,
    slow_loads: Annotated[bool, Option("--slow-loads", help="Load some pages late.")] = False,
    moved: Annotated[bool, Option("--moved", help="Move widgets, as an app update would.")] = False,
    renamed: Annotated[bool, Option("--renamed", help="Change labels and ids.")] = False,
    seed: Annotated[int, Option(help="Decides the pop-ups, delays, moves and names.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Serve the demo phone to adb, uiautomator2 and skillkit until Ctrl-C, and print what changes on it."""
    from skillkit_runtime.worlds.demo.phone import DemoPhone, Drift
    from skillkit_runtime.worlds.virtual.phone import Latency, VirtualPhone

    demo = DemoPhone(Drift(seed, popups=popups, slow_loads=slow_loads, moved=moved, renamed=renamed))
    known: Counter[str] = Counter()

    def print_changes() -> None:
        nonlocal known
        with served.busy:
            earlier, known = known, Counter(demo.changes())
        for change in (known - earlier).elements():
            report({"change": change}, change, as_json=as_json)

    interrupt_on_signals()
    with VirtualPhone(demo, Latency.realistic() if latency else Latency(), port=port) as served:
        text = (
            f"The demo phone {served.serial} is on port {served.port}. Ctrl-C stops it.\n"
            f"To point adb, uiautomator2 or skillkit at it:\n  {served.exports}"
        )
        with suppress(KeyboardInterrupt):
            data = {"port": served.port, "serial": served.serial, "environment": served.environment}
            report(data, text, as_json=as_json)
            while True:
                seen = len(served.actions)
                print_changes()
                while len(served.actions) == seen:
                    time.sleep(0.1)
        print_changes()


@commands.command()
def devices(as_json: AsJson = False) -> None:
    """List the connected phones, and say what to do about those that are not ready."""
    from skillkit_runtime.devices.android.adb import Server, advice

    phones = Server().phones()
    lines = [
        f"{serial}  {'ready' if state == 'device' else advice(state)}" for serial, state in phones.items()
    ]
    data = [
        {"serial": serial, "state": state, "ready": state == "device"} for serial, state in phones.items()
    ]
    report(data, "\n".join(lines) or "No phone is connected. --device demo needs none.", as_json=as_json)


@commands.command()
def pin(
    device: DeviceName = None,
    forget: Annotated[bool, Option("--forget", help="Take the PIN out of the keyring.")] = False,
    as_json: AsJson = False,
) -> None:
    """Keep a phone's PIN in the keyring, so that runs can unlock it. Asks for it, or reads standard input."""
    from skillkit_runtime.devices.android.adb import Server
    from skillkit_runtime.devices.android.lockscreen import store_pin
    from skillkit_runtime.devices.android.service import Service
    from skillkit_runtime.devices.android.status import read_status

    name = read_status(Service(Server().choose(device))).name
    if forget:
        digits = None
    elif sys.stdin.isatty():
        digits = typer.prompt("PIN", hide_input=True, confirmation_prompt=True, err=True)
    elif not (digits := sys.stdin.readline().strip()):
        raise NeedsPerson("The PIN is needed. Run this in a terminal, or pipe the PIN in.")
    store_pin(name, digits)
    text = f"The PIN of {name} is {'forgotten' if forget else 'in the keyring'}."
    report({"device": name, "stored": not forget}, text, as_json=as_json)


@commands.command()
def doctor(
    device: Annotated[
        str | None, Option("--device", metavar="DEVICE", help="Also test this device, without touching it.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check git, the model, adb and the phone, and say how to mend them. Safe to paste into a bug report."""
    from skillkit_runtime.interfaces.doctor import examine

    findings = []
    for finding in examine(device):
        findings.append(finding)
        if not as_json:
            say(f"{finding.status:<7} {finding.check:<14} {finding.detail}")
    healthy = all(finding.status != "broken" for finding in findings)
    report({"ok": healthy, "checks": [asdict(finding) for finding in findings]}, "", as_json=as_json)
    if not healthy:
        raise typer.Exit(1)
