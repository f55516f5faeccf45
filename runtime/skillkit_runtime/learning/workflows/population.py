"""Rated variants of a workflow context. The values are those of CoAdapt-GUI's Table 9."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from skillkit_runtime.learning.workflows.entries import Entry

MU, SIGMA, BETA, TAU = 25.0, 8.33, 4.17, 0.083
WINDOW = 15
CHILD_UNCERTAINTY = 1.5
OPTIMISM = TEMPERATURE = 1.0
_DIGITS = 9  # Means and ratings that differ only by rounding are a tie.


class Variant(BaseModel):
    id: int
    """Its place in the population. The root is 0."""
    entries: list[Entry]
    parent: int | None = None
    round: int = 0
    task: str = ""
    mu: float = MU
    sigma: float = SIGMA
    rated: int = 0
    """How often its own rollouts were compared with another variant's."""


def _highest(variants: Iterable[Variant]) -> Variant:
    """The oldest on a tie, since a revision has to earn its place."""
    return max(variants, key=lambda variant: (round(variant.mu, _DIGITS), -variant.id))


class Population(BaseModel):
    format: Literal[1] = 1
    variants: list[Variant] = Field(min_length=1)

    @classmethod
    def of(cls, root_entries: Sequence[Entry]) -> "Population":
        return cls(variants=[Variant(id=0, entries=list(root_entries))])

    def sample(self, rng: random.Random, count: int = 2) -> list[Variant]:
        """Different variants from the latest ones, favouring a high rating and an uncertain one."""
        left, drawn = self.variants[-WINDOW:], list[Variant]()
        while left and len(drawn) < count:
            hopes = [(variant.mu + OPTIMISM * variant.sigma) / TEMPERATURE for variant in left]
            weights = [math.exp(hope - max(hopes)) for hope in hopes]
            drawn.append(left.pop(rng.choices(range(len(left)), weights)[0]))
        return drawn

    def rate(self, mean_rewards: Mapping[int, float]) -> None:
        """One match between variants, by id, that ran on the same task and seeds. Only their order counts."""
        for variant_id, reward in mean_rewards.items():
            if variant_id not in range(len(self.variants)) or not math.isfinite(reward):
                raise ValueError(f"Variant {variant_id} cannot be rated with the reward {reward}.")
        if len(mean_rewards) < 2:
            return
        from openskill.models import ThurstoneMostellerFull  # Gaussian, as TrueSkill is.

        system = ThurstoneMostellerFull(mu=MU, sigma=SIGMA, beta=BETA, tau=TAU)
        players = [self.variants[variant_id] for variant_id in sorted(mean_rewards)]
        results = system.rate(
            [[system.rating(player.mu, player.sigma)] for player in players],
            scores=[round(float(mean_rewards[player.id]), _DIGITS) for player in players],
        )
        for player, (rating,) in zip(players, results, strict=True):
            player.mu, player.sigma, player.rated = rating.mu, rating.sigma, player.rated + 1

    def parent(self, among: Iterable[Variant]) -> Variant:
        return _highest(self.variants[variant.id] for variant in among)

    def admit(self, parent: Variant, entries: Sequence[Entry], round: int, task: str) -> Variant:
        """A child starts from the prior: its parent's mu and sigma were both earned by other rollouts.

        If a variant in the window says the same already, that one is returned and none is added."""
        content = [entry.content for entry in entries]
        for variant in self.variants[-WINDOW:]:
            if [entry.content for entry in variant.entries] == content:
                return variant
        child = Variant(
            id=len(self.variants),
            entries=list(entries),
            parent=parent.id,
            round=round,
            task=task,
            sigma=SIGMA + CHILD_UNCERTAINTY,
        )
        self.variants.append(child)
        return child

    def best(self) -> Variant:
        """The root, unless a variant's own rollouts have rated it higher."""
        return _highest(variant for variant in self.variants if variant.rated or variant.parent is None)
