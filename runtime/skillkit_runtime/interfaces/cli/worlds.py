"""Commands about worlds: apps rebuilt from their traces, and the tests of skills in them."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from skillkit.errors import UsageError
from skillkit_runtime.interfaces.cli.options import ApiBase, AsJson, LibraryFolder
from skillkit_runtime.interfaces.cli.output import note, report
from skillkit_runtime.interfaces.cli.terminal import interrupt_on_signals

commands = typer.Typer()
world = typer.Typer(help="Rebuild an app from its traces, and run it without a phone.", no_args_is_help=True)
commands.add_typer(world, name="world")

Folder = Annotated[Path, Argument(metavar="DIR", help="A world's folder.")]
Traces = Annotated[
    list[str],
    Argument(metavar="TRACE...", help="Names of runs, folders of traces or recordings, or folders of those."),
]
Out = Annotated[Path, Option("--out", metavar="DIR", help="Where the world goes.")]


@world.command()
def build(
    traces: Traces,
    out: Out,
    model: Annotated[
        str | None,
        Option(metavar="NAME", help="Let this model propose names and conditions. It sees screen text."),
    ] = None,
    api_base: ApiBase = None,
    as_json: AsJson = False,
) -> None:
    """Build a world from traces and plain recordings, and list the workflows that it cannot reproduce."""
    from skillkit_runtime.worlds.rebuilt import build as builder

    sources = builder.load_traces(traces)
    if model:
        from skillkit_runtime.models.loading import load_model
        from skillkit_runtime.worlds.rebuilt.proposals import proposing

        app = builder.build(sources, proposing(load_model(model, api_base, False), note))
    else:
        app = builder.build(sources)
    app.save(out)
    counts = {
        "traces": len(sources),
        "pages": len(app.pages),
        "transitions": len(app.transitions),
        "unresolved": sum(not transition.resolved for transition in app.transitions),
        "workflows": len(app.workflows),
    }
    lines = [f"Built {out}: " + ", ".join(f"{name} {count}" for name, count in counts.items()) + "."]
    lines += [f"Dropped {name}, {reason}" for name, reason in app.dropped.items()]
    report({"world": out, **counts, "dropped": app.dropped}, "\n".join(lines), as_json=as_json)


@world.command()
def verify(folder: Folder, traces: Traces, as_json: AsJson = False) -> None:
    """Replay traces in a world from their first step, and name the first mismatch of each."""
    from skillkit_runtime.worlds.rebuilt import verify as verifier
    from skillkit_runtime.worlds.rebuilt.build import load_traces
    from skillkit_runtime.worlds.rebuilt.world import World

    found = verifier.verify(World.load(folder), load_traces(traces))
    steps = ", ".join(f"{count} {name}" for name, count in found.steps)
    lines = [f"{miss.trace}, {miss}" for miss in found.mismatches]
    lines.append(f"Reproduced {found.reproduced} of {found.traces}. Steps: {steps}.")
    report(found.model_dump(), "\n".join(lines), as_json=as_json)
    raise typer.Exit(int(found.reproduced < found.traces))


@world.command()
def show(folder: Folder, as_json: AsJson = False) -> None:
    """Draw the page graph, with the evidence for each transition and the gaps."""
    from skillkit_runtime.worlds.rebuilt.graph import drawn, graph_of
    from skillkit_runtime.worlds.rebuilt.model import AppModel

    graph = graph_of(AppModel.load(folder))
    report(graph, drawn(graph), as_json=as_json)


@world.command()
def tasks(
    folder: Folder,
    names: Annotated[
        list[str] | None, Argument(metavar="[TASK]...", help="A+B does A, then B. Default: all.")
    ] = None,
    handoff: Annotated[
        Path | None, Option(metavar="DIR", help="Instead, a task that goes to this other world and back.")
    ] = None,
    seed: Annotated[int, Option(help="Decides the values.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Make tasks with new values, each with a checker and a known solution."""
    from skillkit_runtime.worlds.rebuilt import handoffs
    from skillkit_runtime.worlds.rebuilt.world import World

    place = World.load(folder)
    if handoff:
        made = {"handoff": handoffs.handoff(place.model, World.load(handoff).model, seed)[1]}
    else:
        made = {name: place.index.sample(name, seed) for name in names or place.tasks()}
    data = [
        {
            "task": name,
            "instruction": task.instruction,
            "values": task.values,
            "effects": [str(deed) for deed in task.goal.ledger.deeds],
            "answer": task.goal.answer,
            "solution": [action.model_dump() for action in task.solution],
        }
        for name, task in made.items()
    ]
    report(data, "\n".join(f"{name}: {task.instruction}" for name, task in made.items()), as_json=as_json)


@world.command()
def serve(
    folder: Folder,
    port: Annotated[
        int, Option(min=0, max=65535, help="The page's port. Default: a free one.", show_default=False)
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Serve a world until Ctrl-C, as a page to click and as a phone for adb, to this computer only."""
    from skillkit_runtime.worlds.rebuilt.clickable import ClickablePage
    from skillkit_runtime.worlds.rebuilt.world import World
    from skillkit_runtime.worlds.virtual.phone import VirtualPhone

    place = World.load(folder)
    interrupt_on_signals()
    with (
        VirtualPhone(place) as phone,
        ClickablePage(place, phone.busy, port) as page,
        suppress(KeyboardInterrupt),
    ):
        text = f"Open {page.url} in a browser. Ctrl-C stops it.\nFor adb:\n  {phone.exports}"
        report({"url": page.url, "environment": phone.environment}, text, as_json=as_json)
        page.serve_forever()


@world.command()
def export(folder: Folder, out: Out, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Copy a world for sharing, with the app's own labels and made-up values in the place of all else."""
    from skillkit.library.library import Library
    from skillkit_runtime.worlds.rebuilt.export import exported
    from skillkit_runtime.worlds.rebuilt.model import AppModel

    if out.resolve() == folder.resolve():
        raise UsageError("--out names the world itself. Give another folder.")
    app = exported(AppModel.load(folder), Library.locate(library))
    app.save(out, shared=True)
    text = f"Exported {len(app.workflows)} workflows to {out}. Read `skillkit world show {out}` before you share it."
    report({"world": out, "workflows": len(app.workflows), "dropped": app.dropped}, text, as_json=as_json)


@commands.command()
def test(
    worlds: Annotated[list[Path], Option("--world", metavar="DIR", help="May be repeated.")],
    skills: Annotated[
        list[str] | None, Argument(metavar="[SKILL]...", help="Default: all that have a flow.")
    ] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write a JUnit report.")] = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Replay skills against worlds. Exit code 1 if one fails, else 3 if a world cannot tell."""
    from skillkit.library.library import Library
    from skillkit_runtime.worlds.rebuilt.suite import run_suite, write_junit
    from skillkit_runtime.worlds.rebuilt.world import World

    trials = list(run_suite(Library.locate(library), skills or [], [World.load(folder) for folder in worlds]))
    if junit:
        write_junit(trials, junit)
    results = Counter(trial.result for trial in trials)
    counts = {name: results[name] for name in ("passed", "failed", "cannot tell")}
    lines = [f"{trial.result:<11}  {trial.skill}  {trial.case}  {trial.reason}".rstrip() for trial in trials]
    lines.append(", ".join(f"{count} {name}" for name, count in counts.items()))
    data = {name.replace(" ", "_"): count for name, count in counts.items()}
    report({**data, "cases": [trial.model_dump() for trial in trials]}, "\n".join(lines), as_json=as_json)
    raise typer.Exit(1 if counts["failed"] else 3 if counts["cannot tell"] else 0)
