"""The context route: the notes whose source state is most like the present one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from skillkit.ui.screen import Screen
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.learning.experience.items import COMPONENTS, Item
from skillkit_runtime.learning.experience.records import stems_of
from skillkit_runtime.learning.experience.wording import signature, trail
from skillkit_runtime.traces.trace import Step

EXACT, RELAXED = 0.9, 0.5
NOTES_A_COMPONENT = 2
_SAME_TASK = 0.6
_COMMON = 1 / 32


class _States:
    """Jaccard similarity to many signatures at once."""

    def __init__(self, states: Sequence[frozenset[int]]) -> None:
        holders = defaultdict[int, list[int]](list)
        for number, state in enumerate(states):
            for node in state:
                holders[node].append(number)
        self._sizes = np.array([len(state) for state in states], np.float32)
        # Adding a whole column is quicker than following a long list of positions.
        self._common = {
            node: np.bincount(held, minlength=len(states)).astype(np.int16)
            for node, held in holders.items()
            if len(held) > len(states) * _COMMON
        }
        self._rare = {node: held for node, held in holders.items() if node not in self._common}

    def likeness(self, state: frozenset[int]) -> NDArray[np.float32]:
        shared = np.zeros(len(self._sizes), np.int16)
        for node in state:
            if node in self._common:
                shared += self._common[node]
            elif node in self._rare:
                shared[self._rare[node]] += 1
        return np.asarray(shared / np.maximum(self._sizes + len(state) - shared, 1))


class _Shelf:
    """One component's notes for one app."""

    def __init__(self, items: Sequence[Item], templates: dict[str, int]) -> None:
        seen = Counter(
            (
                item.note(source),
                source.at.deed.state,
                templates[source.at.record.template],
                source.at.deed.trail,
            )
            for item in items
            for source in item.sources
        )
        notes, states, kinds, trails = zip(*seen, strict=True)
        numbers = {note: number for number, note in enumerate(dict.fromkeys(notes))}
        self._notes, self._says = list(numbers), np.array([numbers[note] for note in notes])
        self._states, self._templates, self._trails = _States(states), np.array(kinds), np.array(trails)
        self._support = np.array([count / (count + 1) / 1000 for count in seen.values()], np.float32)

    def best(
        self, state: frozenset[int], fitting: NDArray[np.bool_], way: int, *, any_task: bool
    ) -> list[str]:
        """Exact matches first. Then those of this kind of task, reached the same way, most alike, most often seen."""
        likeness = self._states.likeness(state)
        found = np.flatnonzero(likeness >= np.float32(RELAXED))
        found = found if any_task else found[fitting[self._templates[found]]]
        alike = likeness[found]
        score = alike + self._support[found] + 8 * (alike >= np.float32(EXACT))
        score += 4 * fitting[self._templates[found]] + 2 * (self._trails[found] == way)
        says, notes = self._says[found], list[str]()
        while len(notes) < NOTES_A_COMPONENT and score.any():
            top = says[score.argmax()]
            notes.append(self._notes[top])
            score[says == top] = 0
        return notes


class Notes:
    def __init__(self, items: Sequence[Item]) -> None:
        self._items = defaultdict[tuple[str, str], list[Item]](list)
        for item in items:
            self._items[item.app, item.component].append(item)
        self._shelf = lru_cache(None)(self._build_shelf)
        self._fitting = lru_cache(1)(self._fitting_templates)

    def text(self, instruction: str, screen: Screen, steps: Sequence[Step]) -> str:
        state, fitting, way = signature(screen), self._fitting(instruction), trail(list(steps))
        notes = [
            note
            for component in COMPONENTS
            if (shelf := self._shelf(screen.package, component))
            # What to do next in one kind of task is the wrong action in another.
            for note in shelf.best(state, fitting, way, any_task=component in ("locators", "facts"))
        ]
        return render("notes", notes=notes) if notes else ""

    @cached_property
    def _templates(self) -> dict[str, frozenset[str]]:
        """Each kind of task, with the words that most of its instructions share."""
        said = defaultdict[str, set[frozenset[str]]](set)
        for source in (source for items in self._items.values() for item in items for source in item.sources):
            said[source.at.record.template].add(source.at.record.about)
        return {
            name: frozenset(
                w for w, n in Counter(w for words in all_ for w in words).items() if 2 * n > len(all_)
            )
            for name, all_ in said.items()
        }

    def _build_shelf(self, app: str, component: str) -> _Shelf | None:
        items = self._items.get((app, component))
        return _Shelf(items, {name: n for n, name in enumerate(self._templates)}) if items else None

    def _fitting_templates(self, instruction: str) -> NDArray[np.bool_]:
        """The kinds of task whose words the instruction covers best, if well enough."""
        words = stems_of(instruction)
        shared = np.array([len(own & words) for own in self._templates.values()])
        covered = shared / np.maximum([len(own) for own in self._templates.values()], 1)
        score = np.where(covered >= _SAME_TASK, covered + shared / 100, 0)
        return np.asarray((score > 0) & (score == score.max(initial=0)))
