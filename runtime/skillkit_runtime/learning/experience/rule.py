"""The routing rule, and its fit to measured cells (Eq. D.1)."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from skillkit.errors import UsageError
from skillkit.storage import decode, edit_state, load_state

_STATE = "rule"
_STEP, _ITERATIONS = 0.1, 20_000


class Rule(BaseModel):
    """The defaults are the published ones."""

    alpha: float = 11.29
    beta: float = 5.73
    gamma: float = 1.28

    def score(self, recurrence: float, conditionality: float) -> float:
        """Above zero, the weights are the better place."""
        return self.alpha * recurrence - self.beta * conditionality - self.gamma

    @classmethod
    def in_use(cls) -> Self:
        return cls.model_validate(load_state(_STATE))

    def use(self) -> None:
        with edit_state(_STATE) as state:
            state.update(self.model_dump())


class Cell(BaseModel, allow_inf_nan=False, str_strip_whitespace=True):
    family: str = ""
    recurrence: float = Field(ge=0, le=1)
    conditionality: float = Field(le=1)
    gain: float
    """Success with the component in the weights, less that with it in the context."""
    low: float
    high: float


class Fold(Rule):
    family: str
    cells: int
    agreeing: int


def read_cells(path: Path) -> list[Cell]:
    try:
        lines = [line for line in decode(path.read_bytes()).splitlines() if line.strip(" \t,;")]
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} cannot be read as a UTF-8 table: {error}") from error
    lines = lines[1:] if lines and lines[0].lower().startswith("sep=") else lines
    separator = max(",;\t", key="".join(lines[:1]).count)
    header, *rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True)) or [[]]
    names, cells = [name.strip().lower() for name in header], list[Cell]()
    if missing := [
        name for name, field in Cell.model_fields.items() if field.is_required() and name not in names
    ]:
        raise UsageError(f"{path} lacks the column {missing[0]}.")
    for number, row in enumerate(rows, 1):
        if any(value.strip() for value in row[len(names) :]):
            raise UsageError(f"{path}, row {number}: more values than columns.")
        # A spreadsheet may write a decimal comma and a typographic minus.
        values = [value.replace(",", ".").replace("−", "-") for value in row]
        try:
            cells.append(Cell.model_validate(dict(zip(names, values, strict=False))))
        except ValidationError as error:
            fault = error.errors()[0]
            raise UsageError(f"{path}, row {number}, {fault['loc'][0]}: {fault['msg']}.") from error
        if cells[-1].low > cells[-1].high:
            raise UsageError(f"{path}, row {number}: low is above high.")
    return cells


def _can_fit(cells: Sequence[Cell]) -> bool:
    return len({cell.gain > 0 for cell in cells if cell.gain}) == 2


def fit(cells: Sequence[Cell]) -> Rule:
    """A ridge-penalised logistic fit to the sign of the gain. A cell whose interval holds zero counts half."""
    if not _can_fit(cells):
        raise UsageError(
            "Too little data: a rule needs a cell with a gain above zero and one with a gain below."
        )
    places = np.array([(cell.recurrence, cell.conditionality) for cell in cells])
    signs = np.sign([cell.gain for cell in cells])
    weights = np.array([0.5 if cell.low <= 0 <= cell.high else 1 for cell in cells])
    mean, spread = places.mean(0), np.where(np.ptp(places, axis=0) > 0, places.std(0), 1)
    signed = signs[:, None] * np.column_stack([(places - mean) / spread, np.ones(len(cells))])
    shares, ridge, found = weights / weights.sum(), np.array([1, 1, 0]) / len(cells), np.zeros(3)
    for _ in range(_ITERATIONS):
        slope = ridge * found - (shares / (1 + np.exp(signed @ found))) @ signed
        found -= _STEP * slope
        if slope @ slope < 1e-20:
            break
    slopes = found[:2] / spread
    return Rule(alpha=slopes[0], beta=-slopes[1], gamma=slopes @ mean - found[2])


def folds(cells: Sequence[Cell]) -> list[Fold]:
    """The rule fitted without each family of models in turn, and how many of that family's signs it gets."""
    found = []
    for family in dict.fromkeys(cell.family for cell in cells):
        if _can_fit(others := [cell for cell in cells if cell.family != family]):
            rule, held = fit(others), [cell for cell in cells if cell.family == family]
            right = sum((rule.score(c.recurrence, c.conditionality) > 0) == (c.gain > 0) for c in held)
            found.append(Fold(**rule.model_dump(), family=family, cells=len(held), agreeing=right))
    return found
