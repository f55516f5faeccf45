"""What an ordinary run's model is told of earlier runs, with no set-up."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from skillkit.library.library import Library
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.guidance import Briefing, Fixed, Guidance
from skillkit_runtime.agent.turns import Dialect
from skillkit_runtime.learning.workflows.guidance import WorkflowGuidance
from skillkit_runtime.models.adapters import card_for
from skillkit_runtime.models.base import Model
from skillkit_runtime.traces.trace import Step


class ExperienceNotes:
    """Notes on every item that is not in the model's weights. Nothing is read until a model takes a turn."""

    def __init__(self, model: str, pool: Sequence[Path] = (), left_out: Sequence[str] = ()) -> None:
        """With no `pool`, of the user's own runs. `left_out` names tasks, or instances as TASK@SEED."""
        self._model, self._pool, self._left_out = model, pool, set(left_out)

    @cached_property
    def _notes(self) -> Guidance:
        from skillkit_runtime.learning.experience.items import extract
        from skillkit_runtime.learning.experience.notes import Notes
        from skillkit_runtime.learning.experience.records import read_pool

        card = card_for(self._model)
        learned = set(card.learned if card else ())
        items = extract(read_pool(self._pool, self._left_out))
        return Notes([item for item in items if item.id not in learned])

    def text(self, instruction: str, screen: Screen, steps: Sequence[Step]) -> str:
        return self._notes.text(instruction, screen, steps)


def briefing_for(
    library: Library,
    model: Model | None,
    dialect: Dialect,
    pool: Sequence[Path] = (),
    left_out: Sequence[str] = (),
    context: str = "",
) -> Briefing:
    """An adapted `context` stands in for the library's workflows, from which it grew."""
    workflows = Fixed(context) if context else WorkflowGuidance(library)
    return Briefing([workflows], ExperienceNotes(model.name, pool, left_out) if model else None, dialect)
