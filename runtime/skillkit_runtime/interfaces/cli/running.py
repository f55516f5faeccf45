"""run and teach."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from skillkit_runtime.interfaces.cli.options import (
    ApiBase,
    Arguments,
    AsJson,
    DeviceName,
    DialectName,
    LibraryFolder,
    ModelName,
    Vision,
    named_values,
)
from skillkit_runtime.interfaces.cli.output import note, report

if TYPE_CHECKING:
    from skillkit_runtime.agent.run import Result

commands = typer.Typer()


def result_in_words(result: Result) -> str:
    cost = (
        "" if not result.model_calls else ", cost unknown" if result.cost is None else f", ${result.cost:.4f}"
    )
    lines = [
        f"{result.status.capitalize()}: {result.steps} steps, {result.model_calls} model calls{cost}, "
        f"{result.seconds:.1f} s",
        result.reason,
        result.answer and f"Answer: {result.answer}",
        result.commits
        and f"Committed {', '.join(commit[:8] for commit in result.commits)}: skillkit log {result.skill}",
        result.branch and f"An edit waits on {result.branch}: skillkit review",
        *result.changes,
    ]
    return "\n".join(line for line in lines if isinstance(line, str) and line)


@commands.command()
def run(
    text: Annotated[str, Argument(help="What to do, in your own words.")],
    device: DeviceName = None,
    model: ModelName = None,
    api_base: ApiBase = None,
    vision: Vision = None,
    dialect: DialectName = None,
    adapted: Annotated[
        Path | None, Option(metavar="DIR", help="Use the context and the model that `adapt` has frozen.")
    ] = None,
    arg: Arguments = None,
    yes: Annotated[
        bool, Option("--yes", "-y", help="Allow this run's irreversible actions without asking.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the skill, arguments and steps, and do nothing.")
    ] = False,
    starters: Annotated[bool, Option(help="Offer the starter skills on the demo phone.")] = True,
    attempts: Annotated[int, Option(min=1, help="Attempts at most.")] = 3,
    max_steps: Annotated[int, Option(min=1, help="The model's steps in one attempt.")] = 50,
    max_seconds: Annotated[float, Option(min=0, help="Time for the whole run.")] = 1800,
    max_cost: Annotated[float, Option(min=0, help="US dollars for the whole run.")] = 2.0,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Do a task on a device, and commit what was learned."""
    from skillkit_runtime.agent.limits import Limits
    from skillkit_runtime.interfaces.api import Agent
    from skillkit_runtime.interfaces.cli.terminal import person

    given, limits = named_values(arg), Limits(attempts, max_steps, max_seconds, max_cost)
    agent = Agent(
        device,
        library=library,
        model=model,
        api_base=api_base,
        vision=vision,
        dialect=dialect,
        adapted=adapted,
        person=person(),
        limits=limits,
        starters=starters,
        progress=note,
    )
    with agent:
        if dry_run:
            plan = agent.plan(text, given)
            values = (f"  {name} = {value}" for name, value in plan.args.items())
            return report(plan.model_dump(), "\n".join([plan.skill, *values, *plan.steps]), as_json=as_json)
        result = agent.run(
            text,
            given,
            yes=yes,
            report=lambda ended: report(ended.model_dump(), result_in_words(ended), as_json=as_json),
        )
    raise typer.Exit(result.exit_code)


@commands.command()
def teach(
    text: Annotated[
        str, Argument(help="The task as you would ask for it. A recording may bring its own.")
    ] = "",
    recordings: Annotated[
        list[Path] | None,
        Option(
            "--from",
            metavar="DIR",
            help="A recording or a run, instead of a live demonstration. May be repeated.",
        ),
    ] = None,
    name: Annotated[
        str | None, Option("--id", help="The skill's name. An existing skill gets a new flow.")
    ] = None,
    arg: Arguments = None,
    device: DeviceName = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show a task once, and make it a skill with no model."""
    from skillkit.library.library import Library
    from skillkit.skill.changes import in_words
    from skillkit_runtime.agent import teaching
    from skillkit_runtime.interfaces import demonstrations
    from skillkit_runtime.interfaces.cli.terminal import person

    given, teacher = named_values(arg), person()
    traces = (
        demonstrations.recorded(recordings, text, given)
        if recordings
        else demonstrations.live(device, text, given, teacher, note)
    )
    taught = teaching.teach(Library.locate(library), traces, teacher, name=name)
    skill, steps = taught.skill, in_words(taught.skill)
    data = {
        "skill": skill.id,
        "phrasings": skill.metadata.phrasings,
        "arguments": list(skill.metadata.properties),
        "steps": steps,
        "replays": not taught.obstacle,
        "reason": taught.obstacle,
        "commits": taught.commits,
        "branch": taught.branch,
    }
    lines = [
        f"Taught {skill.id}",
        *(f'  "{said}"' for said in skill.metadata.phrasings),
        *steps,
        taught.obstacle,
    ]
    lines += [f"It waits on {taught.branch}: skillkit review"] if taught.branch else []
    report(data, "\n".join(filter(None, lines)), as_json=as_json)
