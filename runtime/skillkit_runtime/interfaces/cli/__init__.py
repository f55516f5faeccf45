"""The `skillkit` command. Each command imports what it needs when it runs, so that --help is instant."""

import atexit
import gc
import io
import sys

import typer

from skillkit.errors import SkillkitError
from skillkit_runtime.interfaces.cli import (
    adapting,
    authoring,
    evaluating,
    experience,
    history,
    hosting,
    phones,
    running,
    runs,
    safety,
    searching,
    sharing,
    training,
    workflows,
    worlds,
)
from skillkit_runtime.interfaces.cli.output import complain, report

app = typer.Typer(
    help="Do a task on a phone once, keep the skill in git, and replay it with no model.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (
    running,
    searching,
    runs,
    authoring,
    history,
    sharing,
    hosting,
    phones,
    safety,
    worlds,
    workflows,
    evaluating,
    experience,
    training,
    adapting,
):
    app.add_typer(module.commands)


def main() -> None:
    # A command is short, and most of its objects are modules that live to the end.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="skillkit")
    except SystemExit as ending:
        # The option parser has said its part on standard error.
        if "--json" in sys.argv and (message := getattr(ending.__context__, "format_message", None)):
            report({"error": message()}, "", as_json=True)
        raise
    except SkillkitError as error:
        complain(error, as_json="--json" in sys.argv)
        sys.exit(error.exit_code)
    except OSError as error:
        complain(error, as_json="--json" in sys.argv)
        sys.exit(SkillkitError.exit_code)
