"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from skillkit.errors import UsageError

AsJson = Annotated[bool, Option("--json", help="Print only JSON on standard output.")]
LibraryFolder = Annotated[
    Path | None,
    Option(
        "--library", metavar="DIR", help="Default: the nearest skillkit.toml's, else your personal library."
    ),
]
DeviceName = Annotated[
    str | None,
    Option(
        "--device",
        metavar="DEVICE",
        help="A serial, demo, browser:URL or world:DIR. Default: the one connected phone.",
    ),
]
ModelName = Annotated[
    str | None,
    Option("--model", envvar="SKILLKIT_MODEL", metavar="NAME", help="A litellm name, or local:NAME_OR_PATH."),
]
ApiBase = Annotated[
    str | None,
    Option(
        "--api-base", envvar="SKILLKIT_API_BASE", metavar="URL", help="Your own model server, with its /v1."
    ),
]
Vision = Annotated[
    bool | None,
    Option(
        "--vision/--no-vision",
        help="Whether the model gets screenshots. Default: if it is known to take them.",
    ),
]
DialectName = Annotated[
    str | None,
    Option(
        "--dialect",
        envvar="SKILLKIT_DIALECT",
        metavar="NAME",
        help="How the model writes actions, such as json or ui-tars-1.5. Default: by its name, else json.",
    ),
]
Arguments = Annotated[
    list[str] | None, Option("--arg", metavar="NAME=VALUE", help="An argument. May be repeated.")
]


def named_values(pairs: list[str] | None) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in pairs or []:
        name, equals, value = pair.partition("=")
        if not (equals and name.isidentifier()):
            raise UsageError(f"--arg takes NAME=VALUE, not {pair!r}.")
        if values.setdefault(name, value) != value:
            raise UsageError(f"--arg {name} is given twice. Write a list as {name}='a, b and c'.")
    return values


def listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]
