"""Skills for phone agents, kept in git."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillkit.library.library import Library
    from skillkit.ui.locator import Locator
    from skillkit.ui.screen import Screen

__all__ = ["Library", "Locator", "Screen"]

_MODULES = {"Library": "library.library", "Locator": "ui.locator", "Screen": "ui.screen"}


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command line starts quickly.
    if name not in _MODULES:
        raise AttributeError(f"module 'skillkit' has no attribute {name!r}")
    return getattr(import_module(f"skillkit.{_MODULES[name]}"), name)
