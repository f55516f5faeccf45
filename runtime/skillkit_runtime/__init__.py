"""The agent that drives a device with skills."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillkit_runtime.interfaces.api import Agent

__all__ = ["Agent"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command line starts quickly.
    if name != "Agent":
        raise AttributeError(f"module 'skillkit_runtime' has no attribute {name!r}")
    from skillkit_runtime.interfaces.api import Agent

    return Agent
