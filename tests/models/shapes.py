from typing import Literal

from pydantic import BaseModel, Field


class Move(BaseModel):
    """One action."""

    do: Literal["tap", "type", "done"]
    element: int | None = None
    text: str = Field("", description="What to type")


class Turn(BaseModel):
    title: str
    moves: list[Move]
    sure: bool = False
