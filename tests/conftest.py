import os
import shutil

import pytest

from skillkit import Library
from skillkit_runtime.worlds.demo.phone import DemoPhone

os.environ["OMP_NUM_THREADS"] = "1"  # Tests run side by side, and their models are tiny.


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the user's state, git identity, keyring, phone or paid models."""
    folder = tmp_path_factory.mktemp("state")
    for name in list(os.environ):
        if name.endswith("_API_KEY") or name.startswith(("SKILLKIT_", "ANDROID_", "GIT_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SKILLKIT_HOME", str(folder / "home"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    monkeypatch.setenv("ADBUTILS_ADB_PATH", shutil.which("true"))
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", "1")
    monkeypatch.chdir(folder)


@pytest.fixture
def demo():
    return DemoPhone()


@pytest.fixture
def skills(tmp_path):
    """An empty library."""
    return Library(tmp_path / "skills")
