"""experience, and experience fit."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from skillkit_runtime.interfaces.cli.options import AsJson
from skillkit_runtime.interfaces.cli.output import report

commands = typer.Typer()
experience = typer.Typer()
commands.add_typer(experience, name="experience")

PoolPlaces = Annotated[
    list[Path] | None,
    Option(
        "--traces",
        metavar="DIR",
        help="A trace, a recording or a folder of them. May be repeated. Default: your own runs.",
    ),
]


@experience.callback(invoke_without_command=True)
def show(
    context: typer.Context,
    traces: PoolPlaces = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the two properties and the boundary, as .png or .svg.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Count what traces have taught, and say which of it belongs in the prompt and which in the weights."""
    if context.invoked_subcommand:
        return
    from skillkit_runtime.learning.experience.records import read_pool
    from skillkit_runtime.learning.experience.routing import Experience

    pool = Experience(read_pool(traces or ()))
    rows = [
        f"{len(pool.records)} episodes",
        f"{'':<11}{'items':>7}{'recurrence':>17}{'conditionality':>17}  route",
    ]
    for name, one in pool.components.items():
        values = (
            "too little data" if v is None else f"{v:.2f}" for v in (one.recurrence, one.conditionality)
        )
        rows.append(f"{name:<11}{one.items:>7}{''.join(f'{value:>17}' for value in values)}  {one.route}")
    rows.append("Whatever is not in the adapter in use goes to the context.")
    if plot:
        from skillkit_runtime.learning.plots import plot_routes

        plot_routes(pool, plot)
    components = {name: one.model_dump() for name, one in pool.components.items()}
    data = {"episodes": len(pool.records), "components": components, "rule": pool.rule.model_dump()}
    report(data, "\n".join(rows), as_json=as_json)


@experience.command()
def fit(
    cells: Annotated[
        Path,
        Argument(
            metavar="CELLS.csv",
            help="Columns: recurrence, conditionality, gain, low, high, and perhaps family.",
        ),
    ],
    use: Annotated[bool, Option("--use", help="Route by this rule from now on.")] = False,
    as_json: AsJson = False,
) -> None:
    """Fit the routing rule to measured cells, and test it with each family of models held out."""
    from skillkit_runtime.learning.experience import rule

    measured = rule.read_cells(cells)
    fitted, folds = rule.fit(measured), rule.folds(measured)
    if use:
        fitted.use()

    def in_words(one: rule.Rule) -> str:
        return f"alpha {one.alpha:.2f}, beta {one.beta:.2f}, gamma {one.gamma:.2f}"

    rows = [f"All {len(measured)} cells: {in_words(fitted)}"]
    rows += [
        f"Without {f.family}: {in_words(f)}; {f.agreeing} of its {f.cells} signs are right" for f in folds
    ]
    report(
        fitted.model_dump() | {"folds": [fold.model_dump() for fold in folds]},
        "\n".join(rows),
        as_json=as_json,
    )
