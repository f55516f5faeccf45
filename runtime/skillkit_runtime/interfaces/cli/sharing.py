"""Commands for other people's skills."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skillkit_runtime.interfaces.cli.listing import Prefer, SkillId, SkillIds, bullets, count
from skillkit_runtime.interfaces.cli.options import AsJson, LibraryFolder
from skillkit_runtime.interfaces.cli.output import report

if TYPE_CHECKING:
    from skillkit.library.installing import Outcome

commands = typer.Typer()

SourceName = Annotated[str, typer.Argument(metavar="SOURCE[@REF][#SKILL]", help="A git URL or a folder.")]

_ADVICE = {
    "added": "An installed skill shows its steps and asks before its first run.",
    "conflict": "A skill in conflict was left as it was. Use `skillkit update --prefer ours|theirs`.",
    "gone": "A skill that is gone from its source stays here until you remove it.",
    "outdated": "`skillkit update` merges these changes with what was learned here.",
}
_MOST_NAMED = 20


def _tell(outcomes: "list[Outcome]", as_json: bool) -> None:
    totals, lines = Counter(outcome.status for outcome in outcomes), []
    for outcome in outcomes:
        if outcome.status != "unchanged" and (
            outcome.status != "added" or outcome.summary or totals["added"] <= _MOST_NAMED
        ):
            lines += [f"{outcome.status:9}{outcome.id}", *bullets(outcome.summary, " " * 9)]
            lines += [f"\n{name}:\n{text}\n" for name, text in outcome.conflicts.items()]
    tally = ", ".join(f"{number:,} {status}" for status, number in totals.items())
    lines += [
        f"{tally}." if tally else "Everything is up to date.",
        *(text for status, text in _ADVICE.items() if status in totals),
    ]
    report([asdict(outcome) for outcome in outcomes], "\n".join(lines), as_json=as_json)
    if totals["conflict"]:
        raise typer.Exit(1)


@commands.command()
def add(source: SourceName, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Install skills from a git repository or a folder."""
    from skillkit import Library
    from skillkit.library import installing

    _tell(installing.add(Library.locate(library), source), as_json)


@commands.command()
def update(
    skills: SkillIds = None, prefer: Prefer = None, library: LibraryFolder = None, as_json: AsJson = False
) -> None:
    """Merge the sources' changes with what was learned here."""
    from skillkit import Library
    from skillkit.library import installing

    _tell(installing.update(Library.locate(library), skills or [], prefer), as_json)


@commands.command()
def sync(library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Install what skillkit.lock names and the library lacks."""
    from skillkit import Library
    from skillkit.library import installing

    _tell(installing.sync(Library.locate(library)), as_json)


@commands.command()
def outdated(skills: SkillIds = None, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """List the skills that have changed at their source."""
    from skillkit import Library
    from skillkit.library import installing

    _tell(installing.outdated(Library.locate(library), skills or []), as_json)


@commands.command()
def trust(
    skill: SkillId,
    revoke: Annotated[bool, typer.Option("--revoke", help="Have it ask again.")] = False,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Let one skill send, pay or delete without asking."""
    from skillkit import Library
    from skillkit.skill.changes import in_words

    opened = Library.locate(library)
    if revoke:
        opened.require(skill)
        lines = [f"{skill} asks again." if opened.revoke(skill) else f"{skill} was not trusted."]
    else:
        opened.trust(found := opened.get(skill))
        lines = [f"{skill} now runs without asking, until what it does changes."]
        lines += [f"  {line}" for line in in_words(found)]
    report({"id": skill, "trusted": not revoke}, "\n".join(lines), as_json=as_json)


@commands.command("import")
def import_skills(source: SourceName, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Convert EvoSkill-GUI packages or Agent Skills (SKILL.md)."""
    from skillkit import Library
    from skillkit.library import exchange

    _tell(exchange.import_skills(Library.locate(library), source), as_json)


@commands.command()
def export(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets one folder for each skill.")],
    skills: SkillIds = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Write skills as Agent Skills (SKILL.md)."""
    from skillkit import Library
    from skillkit.library import exchange

    folders = exchange.export_skills(Library.locate(library), skills or [], out)
    data = [{"id": name, "folder": folder} for name, folder in folders.items()]
    report(data, f"Wrote {count(len(folders), 'skill')} to {out}.", as_json=as_json)
