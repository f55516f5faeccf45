"""The seam through which knowledge reaches the prompt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from skillkit.skill.skill import DOCUMENTS
from skillkit.skill.tools import KEPT_FAILURES, SkillTools
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.agent.turns import JSON, Dialect
from skillkit_runtime.traces.trace import Episode, Step


class Guidance(Protocol):
    def text(self, instruction: str, screen: Screen, steps: Sequence[Step]) -> str:
        """What the model should know for this task on this screen, after these steps. May be empty."""


@dataclass(frozen=True)
class Briefing:
    """What a model is told besides the task and the screen, and in which form."""

    guidance: Sequence[Guidance] = ()
    notes: Guidance | None = None
    """Changes from screen to screen, so it stands apart from what is cached."""
    dialect: Dialect = JSON


@dataclass(frozen=True)
class Fixed:
    words: str

    def text(self, instruction: str, screen: Screen, steps: Sequence[Step]) -> str:
        return self.words


class SkillDocuments:
    """The skill's documents as they are now, edits made during the attempt included."""

    def __init__(self, tools: SkillTools) -> None:
        self._tools = tools

    def text(self, instruction: str, screen: Screen, steps: Sequence[Step]) -> str:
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

    def text(self, instruction: str, screen: Screen, steps: Sequence[Step]) -> str:
        return self._text
