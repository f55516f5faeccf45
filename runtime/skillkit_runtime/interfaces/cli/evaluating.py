"""eval."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from skillkit_runtime.interfaces.cli import suites
from skillkit_runtime.interfaces.cli.experience import PoolPlaces
from skillkit_runtime.interfaces.cli.options import (
    ApiBase,
    AsJson,
    DialectName,
    LibraryFolder,
    ModelName,
    Vision,
    listed,
)
from skillkit_runtime.interfaces.cli.output import note, report
from skillkit_runtime.interfaces.cli.training import AllTraces, Epochs, Rate

if TYPE_CHECKING:
    from skillkit_runtime.learning.arms import Arms
    from skillkit_runtime.learning.comparison import Comparison

commands = typer.Typer()


@commands.command("eval")
def evaluate_suite(
    suite: suites.Suite,
    tasks: suites.Tasks = "",
    seeds: suites.Seeds = 5,
    first_seed: suites.FirstSeed = 1000,
    arms: Annotated[
        str,
        Option(
            metavar="A,B",
            help="Compare these with the first: base, no-skills, skills, no-flows, no-isolation, no-edits, "
            "retry-only, context, weights, routed, routed-by-item, reversed, shuffled, NAME=MODEL, or NAME=DIR "
            "of an adaptation.",
        ),
    ] = "",
    held_out: Annotated[
        str, Option(metavar="A,B", help="Further tasks, of which no experience may be used.")
    ] = "",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="For results, traces and the plot. Give it again to resume.")
    ] = None,
    traces: PoolPlaces = None,
    all_traces: AllTraces = False,
    epochs: Epochs = 3,
    rate: Rate = 1e-5,
    max_steps: suites.MaxSteps = 50,
    workers: suites.WorkerCount = 1,
    ray: suites.RayAddress = None,
    model: ModelName = None,
    api_base: ApiBase = None,
    vision: Vision = None,
    dialect: DialectName = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Run seeded tasks that an environment judges, and count the outcomes or compare arms."""
    from skillkit.library.library import Library
    from skillkit_runtime.agent.limits import Limits
    from skillkit_runtime.learning.arms import Arms
    from skillkit_runtime.learning.comparison import compare
    from skillkit_runtime.learning.folders import refuse_in_use
    from skillkit_runtime.learning.held_out import instance_name
    from skillkit_runtime.learning.recipe import Recipe
    from skillkit_runtime.learning.rollouts import Pool, Speaker
    from skillkit_runtime.models.adapters import without_default

    if out:
        refuse_in_use(out, "episodes", "adapters")
    if arms and model and (bare := without_default(model)) != model:
        note(f"The arms run without the default adapter. To compare it, add the arm default={model}.")
        model = bare
    chosen_seeds = range(first_seed, first_seed + seeds)
    instances = suites.instances_of(suite, tasks, chosen_seeds, held_out)
    left_out = (*suites.held_out_names(suite, listed(held_out)), *(instance_name(*one) for one in instances))
    known = Arms(
        Speaker(name=model, api_base=api_base, vision=vision, dialect=dialect) if model else None,
        out.resolve() if out else suites.new_results_folder(),
        Limits(steps=max_steps),
        Library.locate(library).root,
        starters=library is None,
        pool=Pool(places=tuple(place.resolve() for place in traces or ()), left_out=left_out),
        all_traces=all_traces,
        recipe=Recipe(epochs=epochs, rate=rate, preference_rate=rate),
        progress=note,
    )
    if not (arms or out or ray or workers > 1):
        return _on_the_library(suite, known, list(dict(instances)), chosen_seeds, as_json)
    named = known.named(listed(arms) or ["skills"])
    with suites.workers_for(suite, workers, ray) as pool:
        result = compare(pool, suites.placed(suite), named, instances, known.out, listed(held_out), note)
    return _report(result, known.out, as_json)


def _report(result: Comparison, out: Path, as_json: bool) -> None:
    from skillkit.storage import write_private
    from skillkit_runtime.learning.comparison import table
    from skillkit_runtime.learning.evaluation import Tally
    from skillkit_runtime.learning.plots import plot_arms

    write_private(out / "results.json", result.model_dump_json(indent=1).encode())
    plot_arms(result.arms, out / "results.png")
    total = Tally.of([outcome for own in result.outcomes.values() for outcome in own])
    tiers = (f"{name.capitalize()}:\n{table(scores)}" for name, scores in result.tiers.items())
    text = "\n\n".join([table(result.arms), *tiers, f"results.json, results.png and the traces are in {out}"])
    report(total.model_dump() | result.model_dump() | {"out": out}, text, as_json=as_json)


def _on_the_library(suite: str, given: Arms, tasks: list[str], seeds: range, as_json: bool) -> None:
    """As `run` would, one episode after the other, so that the library keeps what each teaches it."""
    from contextlib import closing

    from skillkit.library.library import Library
    from skillkit_runtime.agent.run import Setup
    from skillkit_runtime.agent.turns import JSON
    from skillkit_runtime.learning.briefing import briefing_for
    from skillkit_runtime.learning.evaluation import Tally, evaluate, open_suite
    from skillkit_runtime.worlds.rebuilt.gate import Gate

    skills = Library.locate(given.library)
    model, dialect = given.model.load() if given.model else (None, JSON)
    with closing(open_suite(suite)) as environment:
        setup = Setup(
            environment,
            skills,
            model,
            limits=given.limits,
            starters=given.starters,
            gate=Gate(skills, note, environment.name),
            briefing=briefing_for(skills, model, dialect, given.pool.places, given.pool.left_out),
            traces=given.out / "traces",
        )
        outcomes = list(evaluate(environment, setup, tasks, seeds))
    by_task = {task: Tally.of([o for o in outcomes if o.task == task]) for task in tasks}
    total = Tally.of(outcomes)
    rows = [f"{'task':<28} succeeded  wrong  model calls  seconds"]
    for name, t in {**by_task, "all": total}.items():
        rows.append(
            f"{name:<28} {f'{t.successes}/{t.episodes}':>9} {t.wrong:>6} {t.model_calls:>12} {t.seconds:>8.1f}"
        )
    details = {
        "tasks": {name: t.model_dump() for name, t in by_task.items()},
        "outcomes": [o.model_dump() for o in outcomes],
    }
    report(total.model_dump() | details, "\n".join(rows), as_json=as_json)
