"""mcp, and start, screen, act and finish, with which another agent drives the device."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from skillkit.errors import SkillkitError, UsageError
from skillkit_runtime.interfaces import host
from skillkit_runtime.interfaces.cli.options import Arguments, AsJson, DeviceName, LibraryFolder, named_values
from skillkit_runtime.interfaces.cli.output import note, report, say

commands = typer.Typer()

Yes = Annotated[bool, Option("--yes", "-y", help="Allow the host's irreversible actions without asking.")]
Idle = Annotated[float, Option(min=0.1, max=86400, help="A session that is left alone this long ends.")]


def _ask(question: str, options: Sequence[str]) -> str:
    from skillkit_runtime.interfaces.cli.terminal import person

    return options[person().choose(question, options)] if options else person().ask(question)


def _request(command: str, arguments: dict[str, object], **opening: object) -> dict[str, Any]:
    from contextlib import closing

    from skillkit_runtime.interfaces.host import channel

    with closing(channel.to_new_session() if opening else channel.to_open_session()) as session:
        return session.request({"command": command, "arguments": arguments, **opening}, _ask)


def _show(reply: dict[str, Any], as_json: bool) -> None:
    text = reply["text"]
    if reply["data"].keys() == {"error"}:
        note(f"skillkit: {text}")
        text = ""
    report(reply["data"], text, as_json=as_json)
    raise typer.Exit(reply["exit_code"])


@commands.command()
def mcp(
    device: DeviceName = None,
    yes: Yes = False,
    starters: Annotated[bool, Option(help="Offer the starter skills on the demo phone.")] = True,
    idle_seconds: Idle = host.IDLE_SECONDS,
    library: LibraryFolder = None,
) -> None:
    """Serve other agents over MCP, on standard input and output."""
    from skillkit_runtime.interfaces.host.desk import Options
    from skillkit_runtime.interfaces.host.mcp_server import serve

    serve(Options(device=device, library=library, yes=yes, starters=starters, idle_seconds=idle_seconds))


@commands.command()
def guide() -> None:
    """Print the SKILL.md that teaches another agent to use skillkit."""
    say(host.guide().rstrip())


@commands.command()
def start(
    text: Annotated[str, Argument(help="The task, with every value and text that it needs.")],
    device: DeviceName = None,
    arg: Arguments = None,
    yes: Yes = False,
    idle_seconds: Idle = host.IDLE_SECONDS,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Begin a task that you, or another agent, do step by step."""
    from skillkit_runtime.interfaces.cli.terminal import attended

    options = {
        "device": device,
        "library": library and str(library),
        "yes": yes,
        "idle_seconds": idle_seconds,
    }
    arguments: dict[str, object] = {"instruction": text, "args": named_values(arg)}
    _show(_request("start", arguments, options=options, attended=attended()), as_json)


@commands.command()
def screen(
    picture: Annotated[Path | None, Option(metavar="FILE", help="Also save a JPEG of it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the screen of the task that was started."""
    from base64 import urlsafe_b64decode

    from skillkit.storage import write_private

    reply = _request("screen", {"picture": picture is not None})
    if picture and not reply["exit_code"]:
        if not reply["picture"]:
            raise SkillkitError("The device gives no picture of this screen.")
        try:
            write_private(picture, urlsafe_b64decode(reply["picture"]))
        except OSError as error:
            raise UsageError(f"{picture} cannot be written: {error.strerror}.") from error
    _show(reply, as_json)


@commands.command()
def act(
    do: Annotated[str, Argument(help="tap, type, set, scroll, key, launch and more: see `skillkit guide`.")],
    on: Annotated[int | None, Argument(help="The element's number.")] = None,
    chosen_on: Annotated[int | None, Option("--screen", help="The screen that the element is from.")] = None,
    text: Annotated[str, Option(help="The text, value, direction, key, app or secret's name.")] = "",
    xy: Annotated[tuple[int, int] | None, Option(help="Where no element is listed: X Y in 0-999.")] = None,
    file: Annotated[str, Option(help="For push and pull: a file among the task's arguments.")] = "",
    irreversible: Annotated[bool, Option("--irreversible", help="It sends, pays, deletes or calls.")] = False,
    judged: Annotated[bool, Option("--judged", help="You compared or computed to choose it.")] = False,
    why: Annotated[str, Option("--note", help="Why, for the run's report.")] = "",
    as_json: AsJson = False,
) -> None:
    """Make one move in the task that was started, and show the next screen."""
    move = {"do": do, "on": on, "text": text, "xy": xy, "file": file}
    flags = {"irreversible": irreversible, "judged": judged}
    _show(_request("act", {"screen": chosen_on, "note": why, **move, **flags}), as_json)


@commands.command()
def finish(
    evidence: Annotated[
        list[str] | None, Option(help="Exact text that appeared because the task was done. May be repeated.")
    ] = None,
    answer: Annotated[str, Option(help="If the task asks something: the answer as shown.")] = "",
    failure: Annotated[str, Option(help="To give up: why.")] = "",
    as_json: AsJson = False,
) -> None:
    """End the task that was started, and save it as a skill."""
    _show(_request("finish", {"evidence": evidence or [], "answer": answer, "failure": failure}), as_json)
