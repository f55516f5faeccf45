"""The context route: the notes whose source state is most like the present one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skillkit.ui.screen import Screen
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.learning.experience.items import COMPONENTS, Item, Source
from skillkit_runtime.learning.experience.records import stems_of
from skillkit_runtime.learning.experience.wording import names_on, signature, trail
from skillkit_runtime.traces.trace import Step

EXACT, RELAXED = 0.9, 0.5
NOTES_A_COMPONENT = 2
_SAME_TASK = 0.6
_COMMON = 1 / 32
_DIRECTING = ("procedures", "lessons")
"""What to do next in one kind of task is the wrong action in another."""


class _Present(NamedTuple):
    state: frozenset[int]
    trail: int
    fitting: NDArray[np.bool_]
    """By kind of task."""
    said: tuple[str, ...]
    seen: set[str]
    """The names on this attempt's screens."""
    spent: set[str]
    """The pages on which it has done something irreversible."""


class _Proviso(NamedTuple):
    """What must hold for a note to be given."""

    names: frozenset[str]
    """Those in it that may be the user's. The model must have been shown them in this attempt anyway."""
    words: frozenset[str]
    """Those of its own task that chose the step, as `light` in "Set the theme to light"."""
    irreversible: tuple[tuple[str, ...], str] | None
    """For such a step, its task's first word and its page."""

    def holds(self, now: _Present) -> bool:
        if self.irreversible and (self.irreversible[0] != now.said[:1] or self.irreversible[1] in now.spent):
            return False
        return self.names <= now.seen and self.words.issubset(now.said)


@lru_cache(4096)
def _named(note: str) -> frozenset[str]:
    return frozenset(stems_of(" ".join(name for name in note.split('"')[1::2] if not name.startswith("#"))))


def _proviso(item: Item, source: Source, note: str, templates: dict[str, frozenset[str]]) -> _Proviso:
    advised = source.right or source.at
    records = source.at.record, advised.record
    names = frozenset(name for record in records for name in record.doubtful if f'"{name}"' in note)
    if item.component not in _DIRECTING:
        return _Proviso(names, frozenset(), None)
    words = _named(note).intersection(advised.record.said)
    if not advised.deed.irreversible:
        return _Proviso(names, words, None)
    return _Proviso(
        names, words | templates[advised.record.template], (advised.record.said[:1], advised.deed.page)
    )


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

    def __init__(self, items: Sequence[Item], templates: dict[str, frozenset[str]]) -> None:
        self._any_task = items[0].component not in _DIRECTING
        kind_of = {name: number for number, name in enumerate(templates)}
        seen = Counter(
            (
                note := item.note(source),
                source.at.deed.state,
                kind_of[source.at.record.template],
                source.at.deed.trail,
                _proviso(item, source, note, templates),
            )
            for item in items
            for source in item.sources
        )
        notes, states, kinds, trails, provisos = zip(*seen, strict=True)
        distinct = {proviso: number for number, proviso in enumerate(dict.fromkeys(provisos))}
        self._provisos, self._under = list(distinct), np.array([distinct[one] for one in provisos])
        numbers = {note: number for number, note in enumerate(dict.fromkeys(notes))}
        self._notes, self._says = list(numbers), np.array([numbers[note] for note in notes])
        self._states, self._templates, self._trails = _States(states), np.array(kinds), np.array(trails)
        self._support = np.array([count / (count + 1) / 1000 for count in seen.values()], np.float32)

    def best(self, now: _Present) -> list[str]:
        """Exact matches first. Then those of this kind of task, reached the same way, most alike, most often seen."""
        likeness, fitting = self._states.likeness(now.state), now.fitting
        found = np.flatnonzero(likeness >= np.float32(RELAXED))
        found = found if self._any_task else found[fitting[self._templates[found]]]
        alike = likeness[found]
        score = alike + self._support[found] + 8 * (alike >= np.float32(EXACT))
        score += 4 * fitting[self._templates[found]] + 2 * (self._trails[found] == now.trail)
        says, notes = self._says[found], list[str]()
        while len(notes) < NOTES_A_COMPONENT and score.any():
            top = score.argmax()
            if self._provisos[proviso := self._under[found[top]]].holds(now):
                notes.append(self._notes[says[top]])
                score[says == says[top]] = 0
            else:
                score[self._under[found] == proviso] = 0
        return notes


class Notes:
    def __init__(self, items: Sequence[Item]) -> None:
        self._items = defaultdict[tuple[str, str], list[Item]](list)
        for item in items:
            self._items[item.app, item.component].append(item)
        self._shelf = lru_cache(None)(self._build_shelf)
        self._fitting = lru_cache(1)(self._fitting_templates)
        self._names_on = lru_cache(64)(names_on)

    def text(self, instruction: str, screen: Screen, steps: Sequence[Step]) -> str:
        now = _Present(
            signature(screen),
            trail(list(steps)),
            self._fitting(instruction),
            stems_of(instruction),
            set().union(*map(self._names_on, (screen, *(step.screen for step in steps)))),
            {step.screen.page for step in steps if step.irreversible},
        )
        shelves = (self._shelf(screen.package, component) for component in COMPONENTS)
        notes = [note for shelf in shelves if shelf for note in shelf.best(now)]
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
        return _Shelf(items, self._templates) if items else None

    def _fitting_templates(self, instruction: str) -> NDArray[np.bool_]:
        """The kinds of task whose words the instruction covers best, if well enough."""
        words = frozenset(stems_of(instruction))
        shared = np.array([len(own & words) for own in self._templates.values()])
        covered = shared / np.maximum([len(own) for own in self._templates.values()], 1)
        score = np.where(covered >= _SAME_TASK, covered + shared / 100, 0)
        return np.asarray((score > 0) & (score == score.max(initial=0)))
