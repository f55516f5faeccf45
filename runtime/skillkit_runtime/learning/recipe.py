"""How an adapter is trained. The defaults are those of the component-routing paper."""

from typing import Literal

from pydantic import BaseModel, PositiveFloat, PositiveInt


class Recipe(BaseModel):
    rank: PositiveInt = 16
    alpha: PositiveInt = 32
    epochs: PositiveFloat = 3
    rate: PositiveFloat = 1e-5
    preference_rate: PositiveFloat = 1e-5
    batch: PositiveInt = 8
    seed: int = 0
    dialect: Literal["json", "short"] | None = None
    """None: that of the adapter which training goes on from, else json."""
