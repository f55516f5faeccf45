"""The two properties that decide a route: recurrence (Eq. 2) and state-conditionality (Eq. 3)."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from random import Random
from statistics import fmean, median

from skillkit_runtime.learning.experience.items import Item
from skillkit_runtime.learning.experience.notes import EXACT, RELAXED
from skillkit_runtime.learning.experience.records import Record

FEWEST_VALUED = 5
"""A component needs this many items with a value to have one itself."""
_SAME_PLACE = 0.005
_COMPARED = (
    96  # Distinct occurrences of one key. Beyond it they are sampled, or time would grow as the square.
)


@dataclass(frozen=True)
class Properties:
    """None stands for too little data."""

    recurrence: float | None
    conditionality: float | None


def measure(items: Sequence[Item], records: Sequence[Record]) -> dict[Item, Properties]:
    templates = defaultdict[str, Counter[str]](Counter)
    for record in records:
        for app in {deed.app for deed in record.deeds}:
            templates[app][record.template] += 1
    return {item: Properties(_recurrence(item, templates[item.app]), _conditionality(item)) for item in items}


def summarise(properties: Sequence[Properties]) -> Properties:
    """Of a component: the mean recurrence and the median state-conditionality of its items."""
    recurring = [one.recurrence for one in properties if one.recurrence is not None]
    conditional = [one.conditionality for one in properties if one.conditionality is not None]
    return Properties(
        fmean(recurring) if len(recurring) >= FEWEST_VALUED else None,
        median(conditional) if len(conditional) >= FEWEST_VALUED else None,
    )


def _recurrence(item: Item, in_app: Counter[str]) -> float | None:
    """The share of the app's episodes of other tasks that have the key, averaged over those that produce it."""
    producers = Counter({id(s.at.record): s.at.record.template for s in item.sources}.values())
    if len(in_app) < 2:
        return None
    episodes, holders = in_app.total(), producers.total()
    return sum(own * (holders - own) / (episodes - in_app[name]) for name, own in producers.items()) / holders


def _agree(one: Hashable, other: Hashable) -> bool:
    if isinstance(one, tuple) and isinstance(other, tuple):
        return math.dist(one, other) <= _SAME_PLACE
    return one == other


def _conditionality(item: Item) -> float | None:
    """One less the ratio of agreement between relaxed matches to that between exact ones."""
    seen = list(Counter((source.at.deed.state, source.payload) for source in item.sources).items())
    seen = Random(0).sample(seen, _COMPARED) if len(seen) > _COMPARED else seen
    pairs, agreeing = Counter[bool](), Counter[bool]()
    for one, other in combinations_with_replacement(seen, 2):
        ((state, payload), count), ((other_state, other_payload), other_count) = one, other
        shared = len(state & other_state)
        likeness = shared / ((len(state) + len(other_state) - shared) or 1)
        if likeness >= RELAXED:
            weight = math.comb(count, 2) if one is other else count * other_count
            pairs[likeness >= EXACT] += weight
            agreeing[likeness >= EXACT] += weight * _agree(payload, other_payload)
    if not (pairs[False] and agreeing[True]):
        return None
    return 1 - (agreeing[False] / pairs[False]) / (agreeing[True] / pairs[True])
