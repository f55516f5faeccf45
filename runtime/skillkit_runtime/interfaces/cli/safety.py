"""resolve, secret and bar."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from skillkit.errors import UsageError
from skillkit.ui.origin import origin
from skillkit_runtime.interfaces.cli.options import AsJson
from skillkit_runtime.interfaces.cli.output import report

commands = typer.Typer()
secret = typer.Typer(help="Passwords that the agent may type but never sees.", no_args_is_help=True)
commands.add_typer(secret, name="secret")


@commands.command()
def resolve(
    ids: Annotated[list[str] | None, Argument(help="Left out, the unresolved actions are listed.")] = None,
    everything: Annotated[bool, Option("--all", help="Resolve all of them.")] = False,
    as_json: AsJson = False,
) -> None:
    """Unblock an irreversible action whose outcome was unknown, once you have looked on the device."""
    from skillkit_runtime.agent.safety import journal

    resolved = [entry.id for entry in journal.unresolved()] if everything else ids or []
    journal.resolve(*resolved)
    left = journal.unresolved()
    lines = [f"Resolved {name}." for name in resolved] + [f"{entry.id}  {entry}" for entry in left]
    data = {"resolved": resolved, "unresolved": [entry.model_dump(mode="json") for entry in left]}
    report(data, "\n".join(lines) or "Nothing is unresolved.", as_json=as_json)


@commands.command()
def bar(
    package: Annotated[
        str | None, Argument(help="A package or origin. Left out, the barred ones are listed.")
    ] = None,
    lift: Annotated[bool, Option("--lift", help="Let the agent use it again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Keep the agent from seeing or touching an app."""
    from skillkit_runtime.agent.safety.barred import barred_apps, set_barred

    if package:
        set_barred(_app(package), barred=not lift)
    apps = sorted(barred_apps())
    report(apps, "\n".join(apps) or "No app is barred.", as_json=as_json)


def _app(name: str) -> str:
    """A label such as Bank would silently match nothing."""
    if "://" in name:
        return origin(name)
    if "." not in name or " " in name:
        raise UsageError(
            f"{name} is no package or origin. Give one like com.example.bank or https://example.com."
        )
    return name


@secret.command("set")
def set_secret(
    name: str,
    app: Annotated[str, Option(help="The one package or origin into which it may be typed.")],
    from_env: Annotated[
        bool, Option("--from-env", help="Store nothing: read SKILLKIT_SECRET_<NAME> at each run.")
    ] = False,
) -> None:
    """Store a secret in the system's keyring. It is asked for, or read from standard input."""
    from getpass import getpass

    from skillkit_runtime.agent.safety import secrets

    value = (
        None
        if from_env
        else getpass(f"{name}: ")
        if sys.stdin.isatty()
        else sys.stdin.readline().rstrip("\r\n")
    )
    if value == "":
        raise UsageError("The secret is empty.")
    secrets.store(name, _app(app), value)


@secret.command("list")
def list_secrets(as_json: AsJson = False) -> None:
    """Show the secrets' names and apps."""
    from skillkit_runtime.agent.safety.secrets import bindings

    bound = bindings()
    report(
        bound,
        "\n".join(f"{name}  {app}" for name, app in bound.items()) or "There are no secrets.",
        as_json=as_json,
    )


@secret.command("remove")
def remove_secret(name: str) -> None:
    """Forget a secret."""
    from skillkit_runtime.agent.safety import secrets

    secrets.remove(name)
