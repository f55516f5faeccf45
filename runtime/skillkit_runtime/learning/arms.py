"""The arms that `skillkit eval` knows by name. Those with an adapter train it first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from skillkit.digest import digest
from skillkit.errors import UsageError
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.agent.run import Method
from skillkit_runtime.learning.adaptation.frozen import Adapted
from skillkit_runtime.learning.experience.items import Item
from skillkit_runtime.learning.experience.records import read_pool
from skillkit_runtime.learning.experience.routing import Experience, Routing
from skillkit_runtime.learning.experience.weights import own_records, train_items
from skillkit_runtime.learning.held_out import refuse_overlap
from skillkit_runtime.learning.recipe import Recipe
from skillkit_runtime.learning.rollouts import Arm, Pool, Speaker
from skillkit_runtime.models.adapters import CARD, LOCAL, card_for, is_adapter

_WITH_SKILLS: dict[str, dict[str, Any]] = {
    "skills": {"method": Method()},
    "no-flows": {"method": Method(flows=False)},
    "no-isolation": {"method": Method(flows=False), "isolation": False},
    "no-edits": {"method": Method(flows=False), "edits": False},
    "retry-only": {"method": Method(flows=False, learns=False), "edits": False},
}
_ROUTINGS: dict[str, Routing] = {
    "weights": "weights",
    "routed": "routed",
    "routed-by-item": "by-item",
    "reversed": "reversed",
    "shuffled": "weights",
}
NAMES = ("base", "no-skills", *_WITH_SKILLS, "context", *_ROUTINGS)


@dataclass(frozen=True)
class Arms:
    model: Speaker | None
    out: Path
    limits: Limits = field(default_factory=Limits)
    library: Path | None = None
    starters: bool = False
    pool: Pool = field(default_factory=Pool)
    all_traces: bool = False
    recipe: Recipe = field(default_factory=Recipe)
    progress: Callable[[str], None] = lambda line: None

    def named(self, names: Sequence[str]) -> dict[str, Arm]:
        """Each is one of NAMES, or NAME=MODEL, or NAME=DIR for what `adapt` has frozen."""
        for name in names:
            if name not in NAMES and not all(name.partition("=")):
                raise UsageError(
                    f"There is no arm {name}. There are {', '.join(NAMES)}, NAME=MODEL and NAME=DIR."
                )
        arms = {name.partition("=")[0]: self._arm(name) for name in names}
        if len(arms) < len(names):
            raise UsageError("Two arms have the same name.")
        for name, arm in arms.items():
            card = arm.model and card_for(arm.model.name)
            refuse_overlap(name, card.instances if card else (), self.pool.left_out)
        return arms

    def _arm(self, name: str) -> Arm:
        bare = Arm(model=self.model, limits=replace(self.limits, attempts=1))
        if name in _WITH_SKILLS and (self.model or name == "skills"):
            library = {"library": self.library, "starters": self.starters, "limits": self.limits}
            return bare.model_copy(update=library | _WITH_SKILLS[name])
        if given := name.partition("=")[2]:
            folder = Path(given).expanduser()
            if is_adapter(folder):
                given = f"{LOCAL}{folder.resolve()}"
            elif folder.exists() or given.startswith((".", "/", "~")):
                return Adapted.load(folder).arm(bare, self.pool.left_out)
            other = self.model.beside(given) if self.model else Speaker(name=given)
            return bare.model_copy(update={"model": other})
        if self.model is None:
            raise UsageError(f"The arm {name} needs --model.")
        if name in ("base", "no-skills"):
            return bare
        if name == "context":
            return bare.model_copy(update={"notes": self.pool})
        items = self.experience.for_weights(_ROUTINGS[name])
        left = _ROUTINGS[name] != "weights" and (
            len(items) < len(self.experience.items) or not self.all_traces
        )
        model = self._trained(self.model, name, items)
        return bare.model_copy(update={"model": model, "notes": self.pool if left else None})

    @cached_property
    def experience(self) -> Experience:
        """What may be trained on."""
        records = read_pool(self.pool.places, self.pool.left_out)
        return Experience(
            records if self.all_traces or not self.model else own_records(records, self.model.name)
        )

    def _trained(self, model: Speaker, name: str, items: Sequence[Item]) -> Speaker:
        """Arms that train on the same items share an adapter."""
        if not items:
            self.progress(f"{name}: nothing goes to the weights")
            return model
        data = (
            model.name,
            model.stamp,
            self.recipe,
            name == "shuffled",
            sorted((item.id, sorted(source.at.record.trace for source in item.sources)) for item in items),
        )
        folder = self.out / "adapters" / digest(data, 6)
        if not (folder / CARD).exists():
            train_items(
                model.name,
                items,
                folder,
                self.recipe,
                lambda line: self.progress(f"{name}: {line}"),
                shuffle=name == "shuffled",
            )
        return model.renamed(f"{LOCAL}{folder.resolve()}")
