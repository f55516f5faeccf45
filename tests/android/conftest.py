from contextlib import ExitStack

import keyring
import pytest
from keyring.backend import KeyringBackend

from skillkit_runtime.devices.android import fields
from skillkit_runtime.devices.android.adb import Server
from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.virtual.phone import VirtualPhone


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def serve(stack, monkeypatch):
    """Serves a device, and points the environment at its server."""

    def serving(device=None, **options):
        served = stack.enter_context(VirtualPhone(device or DemoPhone(), **options))
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(served.port))
        return served

    return serving


@pytest.fixture
def connect(stack, monkeypatch):
    monkeypatch.setattr(fields, "_SHOWS_WITHIN", 0.02)
    return lambda phone, timeout=20, **options: stack.enter_context(
        AndroidDevice(server=Server(phone.port, timeout), **options)
    )


@pytest.fixture
def phone(serve):
    return serve()


@pytest.fixture
def device(phone, connect):
    return connect(phone)


@pytest.fixture
def memory_keyring():
    class Memory(KeyringBackend):
        priority = 0

        def get_password(self, service, username):
            return kept.get((service, username))

        def set_password(self, service, username, password):
            kept[service, username] = password

        def delete_password(self, service, username):
            del kept[service, username]

    kept, previous = {}, keyring.get_keyring()
    keyring.set_keyring(Memory())
    yield kept
    keyring.set_keyring(previous)
