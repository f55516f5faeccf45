"""The seam through which knowledge reaches the prompt."""

from collections.abc import Sequence
from typing import Protocol

from skillkit.skill.skill import DOCUMENTS
from skillkit.skill.tools import KEPT_FAILURES, SkillTools
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.traces.trace import Episode


class Guidance(Protocol):
    def text(self, instruction: str, screen: Screen) -> str:
        """What the model should know for this task on this screen. May be empty."""


class SkillDocuments:
    """The skill's documents as they are now, edits made during the attempt included."""

    def __init__(self, tools: SkillTools) -> None:
        self._tools = tools

    def text(self, instruction: str, screen: Screen) -> str:
        skill = self._tools.skill
        names = [
            name
            for name in (*DOCUMENTS, *skill.failures[-KEPT_FAILURES:])
            if skill.files.get(name, "").strip()
        ]
        return "\n".join(f"{name}:\n{skill.files[name].strip()}" for name in names)


class EarlierAttempts:
    """What the run has done to the device so far, so that nothing is added a second time."""

    def __init__(self, episodes: Sequence[Episode]) -> None:
        self._text = render("earlier", episodes=episodes) if episodes else ""

    def text(self, instruction: str, screen: Screen) -> str:
        return self._text
