"""runs and report."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from skillkit_runtime.interfaces.cli.options import AsJson
from skillkit_runtime.interfaces.cli.output import report

commands = typer.Typer()


@commands.command()
def runs(
    limit: Annotated[int, Option("--limit", "-n", min=1, help="How many to show.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the latest runs, newest first."""
    from skillkit_runtime.interfaces.report.listing import in_columns, recent_runs

    found = recent_runs(limit)
    report(found, in_columns(found) if found else "There are no runs yet.", as_json=as_json)


@commands.command("report")
def write_report(
    run: Annotated[
        str | None,
        Argument(help="A run's name, or a trace's or recording's folder. Default: the latest run."),
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: under SKILLKIT_HOME/reports.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write one run as an HTML page, and print where it is."""
    from skillkit_runtime.interfaces.report.page import write_page

    path = write_page(run, out)
    report({"report": path}, str(path), as_json=as_json)
