"""The source library's entries in ordinary runs. A replay needs none, so the rest is imported on first use."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from skillkit import slots
from skillkit.library.library import Library
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.words import unquoted
from skillkit_runtime.traces.trace import Step

if TYPE_CHECKING:
    from skillkit.skill.workflow import Category


class WorkflowGuidance:
    """The entries for the app in front and for those that the task names. The files are read once."""

    def __init__(self, library: Library) -> None:
        self._library = library

    @cached_property
    def _categories(self) -> "list[Category]":
        from skillkit.library.workflows import categories

        # Advice is no reason to stop a run. `skillkit check` names a broken file.
        return list(categories(self._library, skip_broken=True).values())

    def text(self, instruction: str, screen: Screen, steps: Sequence[Step]) -> str:
        from skillkit_runtime.learning.workflows.entries import in_words

        task = unquoted(instruction)
        entries = [
            entry
            for category in self._categories
            if screen.package in category.apps
            or any(slots.occurs(name, task) for app in category.apps.items() for name in app)
            for entry in category.entries
        ]
        return in_words(entries, instruction)
