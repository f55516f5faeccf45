"""The critic: the same model in a fresh conversation, which sees only what was on screen and what was done."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from skillkit.slots import Values, tidy
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.agent.words import demands_effect
from skillkit_runtime.models.base import Message, Model
from skillkit_runtime.traces.trace import Episode

_PICTURES = 8
_NUMBER = re.compile(r"(?<!\S)[\[(]\d+[\])] ")


@dataclass(frozen=True)
class Observed:
    """All that the critic may know. It holds no skill, no reasoning and no checker's verdict."""

    instruction: str
    values: Values
    screens: tuple[str, ...]
    """One more than there are actions."""
    actions: tuple[str, ...]
    answer: str | None
    pictures: tuple[bytes, ...] = ()

    def view(self, position: int) -> str:
        """A screen without its numbers, or just its new lines where little has changed."""
        before, now = (
            [_NUMBER.sub("", line) for line in self.screens[n].splitlines()] for n in (position - 1, position)
        )
        new = [line for line in now if line not in before]
        if position and len(now) == len(before) and len(new) <= 1:
            return f"(as before, except) {new[0]}" if new else "(the screen did not change)"
        return "\n".join(now)

    @classmethod
    def of(
        cls, instruction: str, values: Values, episodes: Sequence[Episode], pictures: Path | None = None
    ) -> "Observed":
        """The episodes run on from one another, as attempts do on a phone that nobody resets."""
        steps = [step for episode in episodes for step in episode.steps]
        screens = [*(step.screen for step in steps), episodes[-1].end]
        names = [step.picture for step in steps if step.picture][-_PICTURES:]
        return cls(
            instruction,
            values,
            tuple(screen.describe() if screen else "" for screen in screens),
            tuple(map(str, steps)),
            episodes[-1].answer,
            tuple((pictures / name).read_bytes() for name in names) if pictures else (),
        )


class Critique(BaseModel):
    reasoning: str = ""
    succeeded: bool
    evidence: list[str] = []
    failed_step: int | None = None
    cause: str = ""
    suggestions: list[str] = []


def criticise(model: Model, observed: Observed) -> Critique:
    messages = [
        Message("system", render("critic")),
        Message("user", render("observed", observed=observed), observed.pictures),
    ]
    return model.ask(messages, Critique)[0]


def _quoted_in(quote: str, screens: Sequence[str]) -> bool:
    wanted = tidy(_NUMBER.sub("", quote)).strip("\"'“” .").casefold()
    return len(wanted) > 1 and any(wanted in _NUMBER.sub("", screen).casefold() for screen in screens)


def unproven(critique: Critique, observed: Observed, effect: int | None) -> str:
    """Why the critic's yes does not count, or nothing. `effect` is the index of the last irreversible action."""
    screens = observed.screens
    if missing := [quote for quote in critique.evidence if not _quoted_in(quote, screens)]:
        return f'The evidence "{missing[0]}" is on no screen.'
    if effect is None and demands_effect(observed.instruction):
        return "The task is to send, pay, delete or the like, and no action did that."
    if effect is not None:
        before, after = screens[effect : effect + 1], screens[effect + 1 :]
    elif observed.answer:
        before, after = (), screens
    else:
        before, after = screens[:1], screens[1:]
    if not any(_quoted_in(quote, after) and not _quoted_in(quote, before) for quote in critique.evidence):
        return "No evidence shows the task's effect."
    return ""
