"""adapt."""

import math
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from skillkit.errors import UsageError
from skillkit_runtime.interfaces.cli import suites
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
from skillkit_runtime.interfaces.cli.training import Rate

commands = typer.Typer()


@commands.command()
def adapt(
    suite: suites.Suite,
    out: Annotated[Path, Option(metavar="DIR", help="For the result. Give it again to resume.")],
    model: ModelName = None,
    rounds: Annotated[int, Option(min=1, help="Each practises one task, with up to two contexts.")] = 20,
    tasks: suites.Tasks = "",
    held_out: Annotated[str, Option(metavar="A,B", help="Tasks that are never practised.")] = "",
    category: Annotated[
        str | None,
        Option(metavar="NAME", help="Start from these workflows. Default: those of the app's category."),
    ] = None,
    context: Annotated[bool, Option(help="Improve the workflow context.")] = True,
    policy: Annotated[
        bool | None, Option("--policy/--no-policy", help="Train an adapter. Default: if the model is local.")
    ] = None,
    reflector: Annotated[
        str | None,
        Option(metavar="NAME", help="The model that revises the context. Default: the one that acts."),
    ] = None,
    guided: Annotated[
        bool, Option("--guided", help="Compose tasks for the model's gaps, in a world.")
    ] = False,
    group: Annotated[int, Option(min=2, help="Rollouts for each task and context.")] = 4,
    rate: Rate = 3e-4,
    max_steps: suites.MaxSteps = 50,
    max_rollouts: Annotated[int | None, Option(min=1, help="Screening included.")] = None,
    max_seconds: Annotated[float | None, Option(min=0, help="No round begins after this time.")] = None,
    max_cost: Annotated[float, Option(min=0, help="No round begins after this many US dollars.")] = 20,
    workers: suites.WorkerCount = 1,
    ray: suites.RayAddress = None,
    api_base: ApiBase = None,
    vision: Vision = None,
    dialect: DialectName = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Practise in a simulated app, and freeze the best workflow context and the adapter."""
    from skillkit.library.library import Library
    from skillkit_runtime.learning.adaptation import loop
    from skillkit_runtime.learning.adaptation.source import source_context
    from skillkit_runtime.learning.adaptation.state import Settings
    from skillkit_runtime.learning.plots import plot_curve
    from skillkit_runtime.learning.rollouts import Speaker
    from skillkit_runtime.models.adapters import LOCAL, pinned, without_default

    if not model:
        raise UsageError("Name the model that is to practise, with --model.")
    acting = Speaker(name=pinned(model), api_base=api_base, vision=vision, dialect=dialect)
    critic = acting.beside(pinned(without_default(reflector or model)))
    if critic.api_base and model.startswith(LOCAL):
        acting = acting.model_copy(update={"api_base": None})
    settings = Settings(
        suite=suites.placed(suite),
        model=acting,
        reflector=Speaker(name=critic.name, api_base=critic.api_base, vision=False) if context else None,
        policy=model.startswith(LOCAL) if policy is None else policy,
        tasks=listed(tasks),
        held_out=listed(held_out),
        source=source_context(Library.locate(library), suite, category),
        guided=guided,
        group=group,
        rate=rate,
        steps=max_steps,
    )
    seconds = math.inf if max_seconds is None else max_seconds
    allowance = loop.Allowance(rounds, max_rollouts or math.inf, seconds, max_cost)
    state = loop.adapt(settings, out, allowance, workers=workers, ray=ray, progress=note)
    plot_curve(state.rounds, out / "curve.png")
    data = {
        "rounds": len(state.rounds),
        "rollouts": state.rollouts,
        "variants": len(state.population.variants),
        "updates": state.updates,
        "best": state.population.best().id,
        "curve": [sum(one.rewards) / len(one.rewards) for one in state.rounds],
        "groups_with_signal": sum(
            group.gives_signal for one in state.rounds for group in one.groups.values()
        ),
        "tokens": state.usage.tokens,
        "cost": state.usage.cost,
        "out": out,
    }
    text = (
        "{rounds} rounds, {rollouts} rollouts, {variants} variants, {updates} updates. Frozen in {out}.\n"
        "Judge it with `skillkit eval SUITE --arms base,adapted={out}`, and use it with `skillkit run --adapted {out}`."
    )
    report(data, text.format_map(data), as_json=as_json)
