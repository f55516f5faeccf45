"""Secrets: known to the agent by name, bound to one app or origin, and never shown to anyone."""

import os
import re
from functools import cached_property

from skillkit.errors import NeedsPerson, UsageError
from skillkit.storage import edit_state, load_state
from skillkit.ui.element import Element
from skillkit_runtime.agent.person import Person, insist
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.traces.masking import masked, pattern_of

VARIABLE = "SKILLKIT_SECRET_"
_BINDINGS = "secrets"
_SERVICE = "skillkit"


def bindings() -> dict[str, str]:
    """Each secret's name, and the app or origin that it belongs to."""
    return load_state(_BINDINGS)


def store(name: str, app: str, value: str | None) -> None:
    """With no value, only bind the name: its value then comes from the environment."""
    import keyring.errors

    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", name):
        raise UsageError(f"{name} is no name for a secret. Use capitals, digits and _, as in SHOP_PASSWORD.")
    try:
        if value is not None:
            keyring.set_password(_SERVICE, f"secret:{name}", value)
    except keyring.errors.KeyringError as error:
        raise UsageError(
            f"The keyring refused ({error}). Set {VARIABLE}{name} and use --from-env."
        ) from error
    with edit_state(_BINDINGS) as bound:
        bound[name] = app


def remove(name: str) -> None:
    import keyring

    with edit_state(_BINDINGS) as bound:
        if bound.pop(name, None) is None:
            raise UsageError(f"No secret is named {name}.")
    if _from_keyring(name):
        keyring.delete_password(_SERVICE, f"secret:{name}")


def _from_keyring(name: str) -> str | None:
    import keyring.errors

    try:
        return keyring.get_password(_SERVICE, f"secret:{name}")
    except keyring.errors.KeyringError:
        return None


class Secrets:
    def __init__(self, person: Person) -> None:
        self._person = person

    @cached_property
    def _values(self) -> dict[str, str]:
        values = {
            name[len(VARIABLE) :]: value for name, value in os.environ.items() if name.startswith(VARIABLE)
        }
        values |= {name: _from_keyring(name) or "" for name in bindings() if name not in values}
        return {name: value for name, value in values.items() if value}

    def names(self, app: str) -> list[str]:
        """Those that may be offered in this app."""
        bound = bindings() if self._values else {}
        return sorted(name for name in self._values if bound.get(name, app) == app)

    def reveal(self, name: str, field: Element) -> str:
        """The value, for typing into this field and nothing else."""
        app = field.package
        if name not in self._values:
            raise NeedsPerson(f"The secret {name} is not set. Run `skillkit secret set {name} --app {app}`.")
        if name not in bindings():
            insist(
                self._person,
                f"Bind the secret {name} to {app}? (`skillkit secret set {name} --app {app} --from-env`)",
            )
            store(name, app, None)
        if bindings()[name] != app:
            raise ActionRefused(f"The secret {name} belongs to another app.")
        if not field.password:
            insist(
                self._person, f'Type the secret {name} into "{field.label}", which is not a password field?'
            )
        return self._values[name]

    def named_in(self, text: str) -> str | None:
        """The name of a secret that the text holds."""
        return next(
            (name for name, value in self._values.items() if re.search(pattern_of(value), text)), None
        )

    def redact(self, text: str) -> str:
        return masked(text, self._values.values())
