"""What is known while one demonstration is traced."""

from collections.abc import Iterable, Sequence

from skillkit import slots
from skillkit.skill.privacy import Privacy
from skillkit.slots import Value, Values
from skillkit.ui.element import Element
from skillkit.ui.ownership import Tap
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.acts import produced, with_next
from skillkit_runtime.agent.flows.lines import Sighting
from skillkit_runtime.agent.words import mentions, unquoted
from skillkit_runtime.traces.masking import is_password
from skillkit_runtime.traces.trace import Episode


def privacy_of(
    instruction: str, values: Values, episodes: Sequence[Episode], approved: Iterable[str] = ()
) -> Privacy:
    taps = [
        Tap(step.screen, step.target, then.screen if then else episode.end)
        for episode in episodes
        for step, then in with_next(episode.steps)
        if step.action.type == "tap" and step.target
    ]
    screens = [screen for episode in episodes for screen in episode.screens]
    typed = [text for episode in episodes for text in produced(episode, "")]
    passwords = {step.action.text for episode in episodes for step in episode.steps if is_password(step)}
    unnamed = sorted(passwords - set(map(slots.as_text, values.values())))
    values = {f"password{n or ''}": text for n, text in enumerate(unnamed)} | dict(values)
    return Privacy(instruction, values, screens, taps=taps, produced=typed, approved=approved)


class Context:
    def __init__(self, instruction: str, values: Values, privacy: Privacy) -> None:
        self.instruction, self.privacy = instruction, privacy
        self.values: dict[str, Value] = dict(values)
        """The arguments, then also what has been read and the item in hand."""
        self.typed: set[str] = set()
        self.only_typed: set[str] = set()
        """Arguments that went into a field. A control that shows the same text does so by chance."""
        self.own_words = " ".join(slots.parts(slots.slotted(instruction, values))[::2])
        """The instruction without its arguments."""
        self.judging = mentions(unquoted(self.own_words), "judging")
        """The instruction says cheapest, latest, tomorrow or the like."""

    def sighting(self, screen: Screen, element: Element | None = None) -> Sighting:
        return Sighting(screen, element, dict(self.values))

    def wording(self, text: str) -> str | None:
        return self.privacy.wording(text, self.values)
