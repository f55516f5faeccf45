"""Prints docs/commands.md from the commands themselves."""

from collections.abc import Iterator
from typing import Any

from typer.main import get_command

from skillkit_runtime.interfaces.cli import app

_OPENING = """# Commands

Made from the code by `make generated`. Exit codes: 0 done, 1 the task or check failed, 2 wrong usage or set-up,
3 stopped for a person.
"""


def _sections(command: Any, name: str, parent: Any) -> Iterator[str]:
    context = command.context_class(
        command, info_name=name, parent=parent, terminal_width=110, max_content_width=110
    )
    if parent:
        yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for inner_name, inner in getattr(command, "commands", {}).items():
        if not inner.hidden:
            yield from _sections(inner, inner_name, context)


def reference() -> str:
    return "\n".join([_OPENING, *_sections(get_command(app), "skillkit", None)])


if __name__ == "__main__":
    print(reference(), end="")
