"""What the library's commands share: their arguments, and the look of tables and diffs."""

import shutil
import sys
from collections.abc import Sequence
from typing import Annotated, Literal

import typer

from skillkit_runtime.interfaces.cli.output import harmless

SkillId = Annotated[str, typer.Argument(metavar="SKILL", show_default=False)]
SkillIds = Annotated[list[str] | None, typer.Argument(metavar="[SKILL]...", help="Default: all.")]
Prefer = Annotated[
    Literal["ours", "theirs"] | None,
    typer.Option(help="Settle conflicts for the library's side (ours) or the incoming one (theirs)."),
]

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def table(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns. In a terminal, the last is cut to fit."""
    cells = [[" ".join(cell.split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    return "\n".join(line if len(line) <= room else line[: room - 1] + "…" for line in lines)


def bullets(lines: Sequence[str], indent: str = "") -> list[str]:
    return [f"{indent}* {line}" for line in lines]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def say_diff(diff: str) -> None:
    for line in ["", *harmless(diff).split("\n")] if diff else ():
        is_header = line.startswith(("--- a/", "+++ b/"))
        typer.secho(line, fg=None if is_header else _COLOURS.get(line[:1]), bold=is_header)
