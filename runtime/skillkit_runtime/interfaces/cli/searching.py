"""`skillkit search`."""

from __future__ import annotations

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from skillkit.errors import UsageError
from skillkit_runtime.agent.starters import starter_skills
from skillkit_runtime.interfaces.cli.options import AsJson, LibraryFolder
from skillkit_runtime.interfaces.cli.output import note, report

if TYPE_CHECKING:
    from skillkit.library.retrieval.index import Index, SearchResult

commands = typer.Typer()


@commands.command()
def search(
    text: Annotated[
        str, typer.Argument(help="An instruction, or - to read one a line and write JSON lines.")
    ],
    explain: Annotated[bool, typer.Option("--explain", help="Show each score's parts and refusals.")] = False,
    starters: Annotated[bool, typer.Option("--starters", help="Search the demo phone's skills too.")] = False,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Find the skills for an instruction. Never calls a model."""
    from skillkit.library.library import Library
    from skillkit.library.retrieval.index import Index

    index = Index([starter_skills()] * starters + Library.locate(library).roots)
    if text == "-":
        _answer_lines(index, explain)
        return
    if not text.strip():
        raise UsageError("The instruction is empty.")
    result = index.search(text)
    _name_broken(result, {})
    if not (result.candidates or starters or as_json):
        note("--starters also searches the skills that come with the demo phone.")
    report(_data(result, explain), _words(result, explain), as_json=as_json)


def _answer_lines(index: Index, explain: bool) -> None:
    named: dict[str, str] = {}
    for line in sys.stdin.buffer:
        try:
            result = index.search(line.decode("utf-8-sig").strip())
        except (UsageError, UnicodeDecodeError) as error:
            report({"candidates": [], "match": None, "error": str(error)}, "", as_json=True)
            continue
        _name_broken(result, named)
        named = result.broken
        report(_data(result, explain), "", as_json=True)


def _name_broken(result: SearchResult, named: dict[str, str]) -> None:
    for name, error in result.broken.items():
        if named.get(name) != error:
            note(f"Skipped {name}: {error}")


def _data(result: SearchResult, explain: bool) -> dict[str, object]:
    candidates = [asdict(one) if explain else {"id": one.id, "score": one.score} for one in result.candidates]
    data = {"candidates": candidates, "match": result.match and asdict(result.match), "broken": result.broken}
    return {**data, "refusals": result.refusals} if explain else {**data}


def _words(result: SearchResult, explain: bool) -> str:
    lines = [f"Match: {result.match.id}" if result.match else "No match."]
    if result.match:
        lines += [
            f"  {name} = {value!r}" + "  (unlike its examples)" * (name in result.match.unusual)
            for name, value in result.match.args.items()
        ]
    if explain:
        lines += [f"Not {name}: {reason}" for name, reason in result.refusals.items()]
    for candidate in result.candidates:
        lines.append(f"{candidate.score:.2f}  {candidate.id}")
        if explain:
            lines.append(
                "      " + ", ".join(f"{part} {share:+.2f}" for part, share in candidate.parts.items())
            )
    return "\n".join(lines)
