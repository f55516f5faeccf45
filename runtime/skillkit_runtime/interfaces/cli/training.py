"""train, promote and demote."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from skillkit.errors import UsageError
from skillkit_runtime.interfaces.cli import suites
from skillkit_runtime.interfaces.cli.experience import PoolPlaces
from skillkit_runtime.interfaces.cli.options import AsJson, ModelName
from skillkit_runtime.interfaces.cli.output import note, report

commands = typer.Typer()

AllTraces = Annotated[
    bool, Option("--all-traces", help="Also train on what other models, flows and people did.")
]
Epochs = Annotated[float, Option(min=0.01, help="Passes over the samples.")]
Rate = Annotated[float, Option(min=1e-12, help="The learning rate.")]


@commands.command()
def train(
    name: Annotated[
        str, Argument(help="The adapter's name, or a folder's path. Give it again to resume.")
    ] = "mine",
    model: ModelName = None,
    route: Annotated[
        Literal["routed", "by-item", "weights"],
        Option(help="What to train on: by the rule for each component or each item, or everything."),
    ] = "routed",
    traces: PoolPlaces = None,
    all_traces: AllTraces = False,
    collect: Annotated[
        str | None,
        Option(metavar="SUITE", help="First let the model gather its own episodes, as in world:DIR."),
    ] = None,
    tasks: suites.Tasks = "",
    seeds: Annotated[int, Option(min=1, max=1000, help="Instances of each task to collect on.")] = 10,
    max_steps: suites.MaxSteps = 50,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Write the samples as JSONL, and train nothing.")
    ] = None,
    epochs: Epochs = 3,
    rate: Rate = 1e-5,
    rank: Annotated[int, Option(min=1, help="Of a new adapter.")] = 16,
    short: Annotated[
        bool, Option("--short", help="Train and run without the list of actions in the prompt.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Train a LoRA adapter on your traces."""
    from skillkit_runtime.agent.limits import Limits
    from skillkit_runtime.learning import collection
    from skillkit_runtime.learning.experience import weights
    from skillkit_runtime.learning.experience.records import read_pool
    from skillkit_runtime.learning.experience.routing import Experience
    from skillkit_runtime.learning.recipe import Recipe
    from skillkit_runtime.learning.rollouts import Arm, Speaker
    from skillkit_runtime.models.adapters import folder_for

    if not (model or (export and all_traces and not collect)):
        raise UsageError("Name the model to train: --model local:NAME_OR_PATH.")
    recipe = Recipe(
        rank=rank,
        alpha=2 * rank,
        epochs=epochs,
        rate=rate,
        preference_rate=rate,
        dialect="short" if short else None,
    )
    out, records = folder_for(name), read_pool(traces or ())
    if model and not export:
        weights.check_trainable(model, out)
    if model and collect:
        instances = suites.instances_of(collect, tasks, range(seeds))
        arm = Arm(model=Speaker(name=model), limits=Limits(attempts=1, steps=max_steps))
        with suites.workers_for(collect, 1, None) as workers:
            records += read_pool(collection.collect(workers, suites.placed(collect), arm, instances, note))
    items = Experience(records if all_traces else weights.own_records(records, model or "")).for_weights(
        route
    )
    if not items:
        raise UsageError(
            "Nothing goes to the weights. `skillkit experience` shows why; --route weights trains on all there is."
        )
    if export:
        count = weights.export(items, export, model, recipe)
        return report(
            {"samples": count, "file": export}, f"Wrote {count} samples to {export}", as_json=as_json
        )
    card = weights.train_items(model or "", items, out, recipe, note)
    text = (
        f"Trained on {sum(card.samples.values())} samples. Use it with --model local:{name}, "
        f"or make it the default: skillkit promote {name} SUITE"
    )
    return report({"adapter": out, "base": card.base, "samples": card.samples}, text, as_json=as_json)


@commands.command()
def promote(
    adapter: Annotated[str, Argument(help="An adapter's name or folder.")],
    suite: suites.Suite,
    tasks: suites.Tasks = "",
    seeds: suites.Seeds = 20,
    first_seed: suites.FirstSeed = 1000,
    max_steps: suites.MaxSteps = 50,
    workers: suites.WorkerCount = 1,
    as_json: AsJson = False,
) -> None:
    """Make an adapter its base model's default, if it beats the present one on held-out tasks."""
    from skillkit.storage import home
    from skillkit_runtime.agent.limits import Limits
    from skillkit_runtime.learning import promotion
    from skillkit_runtime.learning.comparison import table

    instances = suites.instances_of(suite, tasks, range(first_seed, first_seed + seeds))
    out, limits = home("evals", "promotions"), Limits(attempts=1, steps=max_steps)
    with suites.workers_for(suite, workers, None) as pool:
        result = promotion.promote(pool, adapter, suites.placed(suite), instances, out, limits, note)
    won = promotion.beats(result)
    verdict = (
        "is now the default" if won else "is not clearly better, or acts wrongly more often. Nothing changed"
    )
    data = {"promoted": won, **result.model_dump(include={"arms"})}
    report(data, f"{table(result.arms)}\n{adapter} {verdict}.", as_json=as_json)
    raise typer.Exit(0 if won else 1)


@commands.command()
def demote(
    model: Annotated[str, Argument(help="The base model, as local:NAME_OR_PATH.")], as_json: AsJson = False
) -> None:
    """Run a base model with no adapter again. The adapter itself is kept."""
    from skillkit_runtime.models.adapters import drop_default

    dropped = drop_default(model)
    report({"adapter": dropped}, f"{dropped} is no longer the default.", as_json=as_json)
