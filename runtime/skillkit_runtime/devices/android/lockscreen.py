"""Waking and unlocking a phone with the PIN that its owner put in the keyring."""

from skillkit.errors import NeedsPerson, UsageError
from skillkit.storage import write_private
from skillkit.ui.screen import SYSTEM_UI, Screen
from skillkit_runtime.devices.android.gestures import DIGIT_0, KEY_CODES, WAKE
from skillkit_runtime.devices.android.service import PATIENCE, Service, polls
from skillkit_runtime.devices.android.status import Status, folder_of, read_status

_KEYRING = "skillkit-pin"
_TRIED = "pin-tried"
_CONFIRMS_ITSELF_WITHIN = 0.7


def store_pin(name: str, pin: str | None) -> None:
    """Keep the PIN of that phone, or forget it."""
    import keyring

    if pin is not None and not (pin.isascii() and pin.isdecimal() and 4 <= len(pin) <= 16):
        raise UsageError("A PIN has 4 to 16 digits. Patterns and passwords are not supported.")
    try:
        if pin:
            keyring.set_password(_KEYRING, name, pin)
        elif _stored_pin(name):
            keyring.delete_password(_KEYRING, name)
        kept = _stored_pin(name) == pin
    except keyring.errors.KeyringError:
        kept = False
    if not kept:
        raise UsageError("No keyring took the change. Unlock or install one; `keyring diagnose` helps.")
    (folder_of(name) / _TRIED).unlink(missing_ok=True)


def _stored_pin(name: str) -> str | None:
    import keyring

    try:
        return keyring.get_password(_KEYRING, name)
    except keyring.errors.KeyringError:
        return None


def _asks_for_pin(screen: Screen) -> bool:
    return screen.package == SYSTEM_UI and any(e.id == "pinEntry" for e in screen.elements)


def unlock(service: Service, status: Status) -> None:
    if not status.awake:
        service.send("pressKeyCode", WAKE)
    if not read_status(service).locked:
        return None
    service.run("wm", "dismiss-keyguard")
    for _ in polls(PATIENCE):
        if not read_status(service).locked:
            return None
        if status.secure and _asks_for_pin(service.dump()):
            return _enter_pin(service, status.name)
    raise NeedsPerson("The phone is locked, and not with a PIN. Unlock it and run again.")


def _enter_pin(service: Service, name: str) -> None:
    pin = _stored_pin(name)
    if not pin:
        raise NeedsPerson(
            "The phone is locked. Unlock it and run again, or store its PIN with `skillkit pin`."
        )
    # Wrong tries can wipe a phone, so a PIN that has not worked is never sent again, by any run.
    tried = folder_of(name) / _TRIED
    if not tried.exists():
        write_private(tried, b"", durable=True)
        for digit in pin:
            service.send("pressKeyCode", DIGIT_0 + int(digit))
        # A long PIN may confirm itself, and Enter would then reach an app.
        if _asks_for_pin(service.until(lambda screen: not _asks_for_pin(screen), _CONFIRMS_ITSELF_WITHIN)):
            service.send("pressKeyCode", KEY_CODES["enter"])
        if any(not read_status(service).locked for _ in polls(PATIENCE)):
            return tried.unlink()
    raise NeedsPerson(
        "The stored PIN did not unlock the phone, and is not tried again. "
        "Unlock the phone by hand, and store the PIN anew with `skillkit pin`."
    )
