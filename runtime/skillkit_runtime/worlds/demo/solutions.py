"""A scripted solution for each demo task. They show that a task can be done, and nothing about any model."""

import time
from collections.abc import Callable
from typing import Any

from skillkit.errors import UsageError
from skillkit.ui.screen import Screen
from skillkit_runtime.devices.base import Device, Task
from skillkit_runtime.traces.trace import Episode, Step, Trace
from skillkit_runtime.worlds.demo.data import WEEKDAYS
from skillkit_runtime.worlds.demo.hands import Acting, Hands, beside, with_role
from skillkit_runtime.worlds.demo.state import DOWNLOADS

Script = Acting[Any]
"""Its result is the answer, if the task asks for one."""

_SCRIPTS: dict[str, Callable[..., Script]] = {}


def solve(name: str, task: Task, screen: Screen) -> Acting[str | None]:
    """Yields the task's actions from `screen` on, is sent the settled screen after each, and returns the
    answer. The apps must be on their main pages."""
    return _script(name, task, Hands(screen))


def demonstrate(device: Device, name: str, task: Task) -> Trace:
    """Do the task on a device that shows the demo phone."""
    screen, episode = device.observe(), Episode()
    hands = Hands(screen)
    script = _script(name, task, hands)
    try:
        action = next(script)
        while True:
            after = device.act(action)
            if device.patience:  # A script cannot tell a half-drawn page from a short one.
                time.sleep(device.patience)
                after = device.observe()
            episode.steps.append(
                Step(screen=screen, action=action, after=after, by="script", irreversible=hands.irreversible)
            )
            screen = after
            action = script.send(screen)
    except StopIteration as finished:
        episode.end, episode.answer = screen, finished.value
    return Trace(
        instruction=task.instruction,
        device=device.name,
        platform=device.platform,
        args=dict(task.values),
        episodes=[episode],
    )


def _script(name: str, task: Task, hands: Hands) -> Script:
    if name not in _SCRIPTS:
        raise UsageError(f"The demo phone has no task {name}.")
    return _SCRIPTS[name](hands, **task.values)


def _solves(script: Callable[..., Script]) -> Callable[..., Script]:
    _SCRIPTS[script.__name__.replace("_", "-")] = script
    return script


def _open(hands: Hands, app: str, *labels: str) -> Script:
    yield from hands.launch(app)
    for label in labels:
        yield from hands.tap(label)


@_solves
def interview_email(hands: Hands, candidate: str) -> Script:
    yield from _open(hands, "Files", f"{candidate}_CV.pdf")
    to = next(line.removeprefix("Email: ") for line in hands.read("line") if line.startswith("Email: "))
    body = f"Dear {candidate}, we would like to invite you to an interview. Which day would suit you?"
    yield from send_email(hands, to, "Interview invitation", body)


@_solves
def send_email(hands: Hands, to: str, subject: str, body: str) -> Script:
    yield from _open(hands, "Mail", "Compose")
    yield from hands.type("To", to)
    yield from hands.type("Subject", subject)
    yield from hands.type("Body", body)
    yield from hands.tap("Send", irreversible=True)


@_solves
def forward_email(hands: Hands, subject: str, to: str) -> Script:
    yield from _open(hands, "Mail", subject, "Forward")
    yield from hands.type("To", to)
    yield from hands.tap("Send", irreversible=True)


@_solves
def reply_email(hands: Hands, subject: str) -> Script:
    yield from _open(hands, "Mail", subject)
    day = next(day for day in WEEKDAYS if day in hands.read("message_body")[0])
    yield from hands.tap("Reply")
    yield from hands.type("Body", f"Yes, {day} suits me.")
    yield from hands.tap("Send", irreversible=True)


@_solves
def delete_email(hands: Hands, subject: str) -> Script:
    yield from _open(hands, "Mail", subject, "Delete")
    yield from hands.tap("Delete", irreversible=True)


@_solves
def archive_email(hands: Hands, subject: str) -> Script:
    yield from hands.launch("Mail")
    yield from hands.swipe_away(subject)


@_solves
def email_sender(hands: Hands, subject: str) -> Script:
    yield from _open(hands, "Mail", subject)
    return hands.read("sender_name")[0]


@_solves
def rename_file(hands: Hands, name: str, new_name: str) -> Script:
    yield from _open(hands, "Files", name, "More options", "Rename")
    yield from hands.type("File name", new_name)
    yield from hands.tap("OK")


@_solves
def delete_file(hands: Hands, name: str) -> Script:
    yield from _open(hands, "Files", name, "More options", "Delete")
    yield from hands.tap("Delete", irreversible=True)


@_solves
def push_file(hands: Hands, file: str, name: str) -> Script:
    yield from hands.launch("Files")
    yield from hands.do(type="push", file=file, path=f"{DOWNLOADS}/{name}")


@_solves
def add_contact(hands: Hands, name: str, phone: str) -> Script:
    yield from _open(hands, "Contacts", "Create contact")
    yield from hands.type("Name", name)
    yield from hands.type("Phone", phone)
    yield from hands.tap("Save")


@_solves
def call_contact(hands: Hands, name: str) -> Script:
    yield from _open(hands, "Contacts", name)
    yield from hands.tap("Call", irreversible=True)


@_solves
def delete_contact(hands: Hands, name: str) -> Script:
    yield from _open(hands, "Contacts", name, "More options", "Delete")
    yield from hands.tap("Delete", irreversible=True)


@_solves
def contact_number(hands: Hands, name: str) -> Script:
    yield from _open(hands, "Contacts", name)
    return hands.read("phone_number")[0]


@_solves
def set_birthday(hands: Hands, name: str, date: str) -> Script:
    yield from _open(hands, "Contacts", name, "Edit", "Birthday")
    yield from hands.set(with_role("date_picker"), date)
    yield from hands.tap("OK")
    yield from hands.tap("Save")


@_solves
def cart_total(hands: Hands) -> Script:
    yield from _open(hands, "Shop", "Cart")
    prices = yield from hands.prices()
    return f"${sum(sorted(prices.values())[-3:]):.2f}"


@_solves
def add_to_cart(hands: Hands, products: list[str]) -> Script:
    yield from hands.launch("Shop")
    for product in products:
        yield from hands.type("Search products", product)
        yield from hands.tap(beside(product, "button"))


@_solves
def add_cheapest(hands: Hands, kind: str) -> Script:
    yield from hands.launch("Shop")
    yield from hands.type("Search products", kind)
    prices = yield from hands.prices()
    yield from hands.tap(beside(min(prices, key=prices.__getitem__), "button"))


@_solves
def place_order(hands: Hands, address: str, delivery: str) -> Script:
    yield from _open(hands, "Shop", "Cart", "Checkout")
    yield from hands.type("Address", address)
    yield from hands.set(with_role("select"), delivery)
    yield from hands.tap("Place order", irreversible=True)


@_solves
def set_alarm(hands: Hands, time: str) -> Script:
    yield from _open(hands, "Clock", "Add alarm")
    yield from hands.set(with_role("time_picker"), time)
    yield from hands.tap("Save")


@_solves
def switch_alarm(hands: Hands, label: str, state: str) -> Script:
    yield from hands.launch("Clock")
    yield from hands.set(beside(label, "switch"), state)


@_solves
def switch_connection(hands: Hands, setting: str, state: str) -> Script:
    yield from _open(hands, "Settings", "Network & internet")
    yield from hands.set(beside(setting, "switch"), state)


@_solves
def set_brightness(hands: Hands, level: str) -> Script:
    yield from _open(hands, "Settings", "Display")
    yield from hands.set(with_role("slider"), level)


@_solves
def set_ringtone(hands: Hands, ringtone: str) -> Script:
    yield from _open(hands, "Settings", "Sound")
    yield from hands.set(with_role("select"), ringtone)
