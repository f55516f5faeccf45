import math

import pytest

from skillkit.errors import UsageError
from skillkit_runtime.learning.experience.rule import Cell, Rule, fit, folds, read_cells
from tests.command import skillkit_json

TABLE = """environment,component,family,recurrence,conditionality,gain,low,high
A,Locators,one,0.4,0.1,5.0,4.0,6.0
A,Procedures,one,0.05,0.7,-4.0,-5.0,-3.0
A,Lessons,two,0.45,0.5,1.0,-0.5,2.0
A,State facts,two,0.2,0.6,-3.0,-4.0,-2.0
"""


def test_two_cells_as_worked_out_on_paper():
    """Standardised, they lie at (1, -1) and (-1, 1). Each slope u then solves u / 2 = 1 / (1 + exp(2u))."""
    cells = [
        Cell(recurrence=0.4, conditionality=0.2, gain=1, low=0.5, high=2),
        Cell(recurrence=0.2, conditionality=0.6, gain=-1, low=-2, high=-0.5),
    ]
    rule = fit(cells)
    slope = rule.alpha * 0.1
    assert slope / 2 == pytest.approx(1 / (1 + math.exp(2 * slope))) and rule.beta * 0.2 == pytest.approx(
        slope
    )
    assert rule.score(0.3, 0.4) == pytest.approx(0, abs=1e-6)
    cells[0].low = -1
    assert fit(cells).score(0.3, 0.4) < -0.1


@pytest.mark.parametrize(
    "saved",
    [
        ("\ufeff" + TABLE.replace("\n", "\r\n") + ",,,\r\n").encode(),
        TABLE.replace(",", ";").replace(".", ",").replace("-", "−").encode(),
        TABLE.replace(",", "\t").upper().replace("ONE", "one").replace("TWO", "two").encode("utf-16"),
        TABLE.replace(",", ", ").encode(),
    ],
)
def test_a_table_as_people_save_it(saved, tmp_path):
    (tmp_path / "clean.csv").write_text(TABLE), (tmp_path / "saved.csv").write_bytes(saved)
    assert read_cells(tmp_path / "saved.csv") == read_cells(tmp_path / "clean.csv")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "lacks the column recurrence"),
        (TABLE.replace("0.45", "nan"), "row 3, recurrence"),
        (TABLE.replace("5.0,4.0,6.0", "5,0,4,0,6,0"), "row 1: more values"),
        (TABLE.replace("4.0,6.0", "6.0,4.0"), "low is above high"),
        ("\n".join(TABLE.splitlines()[:2]), "Too little data"),
    ],
)
def test_a_table_that_cannot_be_fitted(text, complaint, tmp_path):
    (tmp_path / "cells.csv").write_text(text)
    with pytest.raises(UsageError, match=complaint):
        fit(read_cells(tmp_path / "cells.csv"))


def test_a_fit_is_used_only_on_request(tmp_path):
    (cells := tmp_path / "cells.csv").write_text(TABLE)
    fitted = skillkit_json("experience", "fit", cells)
    assert Rule.in_use() == Rule(alpha=11.29, beta=5.73, gamma=1.28)
    assert fitted["folds"] == [fold.model_dump() for fold in folds(read_cells(cells))]
    assert [fold["family"] for fold in fitted["folds"]] == ["one", "two"]
    skillkit_json("experience", "fit", cells, "--use")
    assert Rule.in_use().alpha == fitted["alpha"]
