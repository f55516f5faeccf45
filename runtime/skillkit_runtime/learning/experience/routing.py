"""A pool's items, their properties, and where each of them goes."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from skillkit_runtime.learning.experience.items import COMPONENTS, Component, Item, extract
from skillkit_runtime.learning.experience.measures import Properties, measure, summarise
from skillkit_runtime.learning.experience.records import Record
from skillkit_runtime.learning.experience.rule import Rule

Routing = Literal["weights", "routed", "by-item", "reversed"]
"""All to the weights, by the rule for each component or each item, or against the rule."""


class Summary(BaseModel):
    items: int
    recurrence: float | None
    conditionality: float | None
    score: float | None
    """None where there is too little data. Notes need no training, so they are then the route."""
    route: Literal["context", "weights"]


class Experience:
    def __init__(self, records: Sequence[Record], rule: Rule | None = None) -> None:
        self.records, self.rule = records, rule or Rule.in_use()
        self.items = extract(records)

    @cached_property
    def properties(self) -> dict[Item, Properties]:
        return measure(self.items, self.records)

    @cached_property
    def components(self) -> dict[Component, Summary]:
        found = {}
        for component in COMPONENTS:
            own = [one for item, one in self.properties.items() if item.component == component]
            whole = summarise(own)
            score = self._score(whole.recurrence, whole.conditionality)
            route: Literal["context", "weights"] = "weights" if score and score > 0 else "context"
            found[component] = Summary(items=len(own), **vars(whole), score=score, route=route)
        return found

    def for_weights(self, routing: Routing) -> list[Item]:
        """The rest goes to the context."""
        return [item for item in self.items if self._trained(item, routing)]

    def _trained(self, item: Item, routing: Routing) -> bool:
        if routing == "weights":
            return True
        whole, own = self.components[item.component], self.properties[item]
        if routing != "by-item":
            return (whole.route == "weights") == (routing == "routed")
        conditionality = whole.conditionality if own.conditionality is None else own.conditionality
        return (self._score(own.recurrence, conditionality) or 0) > 0

    def _score(self, recurrence: float | None, conditionality: float | None) -> float | None:
        return (
            None
            if recurrence is None or conditionality is None
            else self.rule.score(recurrence, conditionality)
        )
