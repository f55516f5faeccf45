"""What is known while one demonstration is traced."""

from skillkit import slots
from skillkit.skill.privacy import Privacy
from skillkit.slots import Value, Values
from skillkit.ui.element import Element
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.lines import Sighting
from skillkit_runtime.agent.words import mentions, unquoted


class Context:
    def __init__(self, instruction: str, values: Values, privacy: Privacy) -> None:
        self.instruction, self.privacy = instruction, privacy
        self.values: dict[str, Value] = dict(values)
        """The arguments, then also what has been read and the item in hand."""
        self.typed: set[str] = set()
        own_words = " ".join(slots.parts(slots.slotted(instruction, values))[::2])
        self.judging = mentions(unquoted(own_words), "judging")
        """The instruction says cheapest, latest, tomorrow or the like."""

    def sighting(self, screen: Screen, element: Element | None = None) -> Sighting:
        return Sighting(screen, element, dict(self.values))

    def wording(self, text: str) -> str | None:
        return self.privacy.wording(text, self.values)
