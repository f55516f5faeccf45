"""The seams between the agent and whatever it drives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from skillkit.errors import SkillkitError
from skillkit.slots import Values
from skillkit.ui.action import Action
from skillkit.ui.screen import Screen

THEN = "+"
"""Joins the names of tasks into the name of their composition, where an environment has such."""


class ActionRefused(SkillkitError):
    """The action did not take effect, and the device is still usable."""


class DeviceLost(SkillkitError):
    """The device stopped answering. An action that was under way may or may not have happened."""


class Device(Protocol):
    @property
    def name(self) -> str:
        """Tells this device from others, and stays the same between runs and connections."""

    @property
    def platform(self) -> str:
        """`android` or `web`."""

    @property
    def patience(self) -> float:
        """Seconds that the screen may take to react. Zero where `act` returns the final screen."""

    def observe(self) -> Screen:
        """The screen right now, which may be half drawn."""

    def act(self, action: Action) -> Screen:
        """Send the action once, never twice, and return the first screen seen afterwards."""

    def screenshot(self) -> bytes | None:
        """PNG or JPEG in the screen's own pixels, or None if the screen may not be captured."""

    def apps(self) -> Mapping[str, str]:
        """Label to package, for the apps that can be launched."""

    def close(self) -> None:
        """Leave the device as it was found."""


@dataclass(frozen=True)
class Task:
    instruction: str
    values: Values = field(default_factory=dict)
    """What the template was filled with. For demonstrations and checks: an agent gets only the words."""


@dataclass(frozen=True)
class Verdict:
    succeeded: bool
    wrong: bool = False
    """A wrong submission or an unwanted side effect, which is worse than not finishing."""
    reason: str = ""


class Environment(Device, Protocol):
    def tasks(self) -> Sequence[str]:
        """The names that `reset` takes."""

    def reset(self, task: str, seed: int) -> Task:
        """Start an episode. The same task and seed give the same one."""

    def judge(self, answer: str | None) -> Verdict:
        """Check the state that the episode has reached, and the answer if the task asks for one."""
