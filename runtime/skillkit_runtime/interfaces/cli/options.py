"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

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
        "--device", metavar="DEVICE", help="A serial, demo or browser:URL. Default: the one connected phone."
    ),
]
