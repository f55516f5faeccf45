"""Commands for writing skills."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skillkit_runtime.agent.starters import starter_skills
from skillkit_runtime.interfaces.cli.listing import SkillId, count, table
from skillkit_runtime.interfaces.cli.options import AsJson, LibraryFolder
from skillkit_runtime.interfaces.cli.output import note, report

if TYPE_CHECKING:
    from skillkit import Library

commands = typer.Typer()


@commands.command()
def init(
    folder: Annotated[Path | None, typer.Argument(help="Default: the present folder.")] = None,
    workflow: Annotated[bool, typer.Option("--workflow", help="Check pull requests on GitHub.")] = False,
    hook: Annotated[bool, typer.Option("--hook", help="Check before each of your commits.")] = False,
    library: Annotated[Path | None, typer.Option(metavar="DIR", help="The same as FOLDER.")] = None,
    as_json: AsJson = False,
) -> None:
    """Start a library of skills."""
    from skillkit import Library
    from skillkit.library import authoring

    made = Library(folder or library or ".")
    files = authoring.init(made, workflow=workflow, hook=hook)
    lines = [f"{'Wrote' if written else 'Kept your'} {path}" for path, written in files.items()]
    data = {"library": made.root, "written": [path for path, written in files.items() if written]}
    report(data, "\n".join([*lines, f"The library in {made.root} is ready."]), as_json=as_json)


@commands.command()
def new(
    skill: SkillId,
    intent: Annotated[str | None, typer.Option(help="What the skill does.")] = None,
    app: Annotated[list[str] | None, typer.Option(help="An app that it uses.")] = None,
    phrasing: Annotated[list[str] | None, typer.Option(help='Such as "Call {name}".')] = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Start a skill to write by hand."""
    from skillkit import Library
    from skillkit.library import authoring

    folder = authoring.new(Library.locate(library), skill, intent, app or [], phrasing or [])
    text = f"Made {folder}. Write its plan.md, then run `skillkit check`."
    report({"id": skill, "folder": folder}, text, as_json=as_json)


@commands.command("list")
def list_skills(
    starters: Annotated[bool, typer.Option("--starters", help="List the demo phone's instead.")] = False,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """List the library's skills."""
    from skillkit import Library

    opened = Library.locate(starter_skills() if starters else library)
    pins, sound = opened.pins(), {metadata.id: metadata for metadata in opened.index.metadata()}
    skills: list[dict[str, Any]] = [
        {"id": name, "status": "broken", "apps": [], "intent": "See `skillkit check`."}
        | (sound[name].model_dump(include={"status", "apps", "intent", "platform"}) if name in sound else {})
        | {"source": pins[name].source if name in pins else None, "waiting": opened.pending.has(name)}
        for name in opened.folders()
    ]
    rows = [
        (row["id"], row["status"] + ", waiting" * row["waiting"], ", ".join(row["apps"]), row["intent"])
        for row in skills
    ]
    empty = f"No skills in {opened.root} yet. `skillkit run` learns one, and `skillkit add` installs some."
    empty += "\n`skillkit list --starters` shows those that come with the demo phone."
    report(skills, table([("SKILL", "STATUS", "APPS", "INTENT"), *rows]) if rows else empty, as_json=as_json)


@commands.command()
def show(skill: SkillId, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Show what a skill does."""
    from skillkit import Library
    from skillkit.skill.changes import check_in_words, steps_in_words
    from skillkit.skill.skill import PLAN

    opened = Library.locate(library)
    if not opened.has(skill) and (starters := Library(starter_skills())).has(skill):
        note(f"{opened.root} has no {skill}. This one comes with the demo phone.")
        opened = starters
    found = opened.get(skill)
    metadata, flow, pin = found.metadata, found.flow, opened.pins().get(skill)
    standing, waiting = opened.standing(found), opened.pending.has(skill)
    steps = [f"{number:>2}  {words}" for number, words in steps_in_words(flow.steps if flow else [])]
    facts = {
        "Status": f"{metadata.status}, {standing}" + ", with an edit that waits for review" * waiting,
        "Apps": ", ".join(metadata.apps),
        "Arguments": ", ".join(
            name + " (optional)" * (name not in metadata.required) for name in metadata.properties
        ),
        "Source": f"{pin.source or 'imported'} {(pin.commit or '')[:7]}".strip() if pin else "",
        "Folder": str(opened.folder(skill)),
    }
    sections = {
        "Phrasings": metadata.phrasings,
        "Plan": found.files[PLAN].strip().splitlines(),
        "Flow": steps,
        "Done when": [check_in_words(check) for check in flow.checks] if flow else [],
        "Failure examples": found.failures,
    }
    lines = [
        f"{skill}: {metadata.intent}",
        "",
        *(f"{key:11}{value}" for key, value in facts.items() if value),
    ]
    lines += ["\n  ".join([f"\n{title}", *body]) for title, body in sections.items() if body]
    data = metadata.model_dump() | {"standing": standing, "waiting": waiting, "folder": facts["Folder"]}
    data |= {"steps": [step.strip() for step in steps], "pin": pin and pin.model_dump(), "files": found.files}
    report(data, "\n".join(lines), as_json=as_json)


@commands.command()
def remove(skill: SkillId, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Remove a skill, in a commit."""
    from skillkit import Library
    from skillkit.library import authoring

    commit = authoring.remove(Library.locate(library), skill)
    text = f"Removed {skill} in {commit[:7]}. `skillkit rollback {skill}` brings it back."
    report({"id": skill, "commit": commit}, text, as_json=as_json)


def _check(library: "Library", folders: list[Path], *, github: bool = False, as_json: bool) -> bool:
    from skillkit.library import checking

    problems = checking.check(library, folders)
    errors = sum(problem.severity == "error" for problem in problems)
    verdict = (
        f"{count(errors, 'error')}, {count(len(problems) - errors, 'warning')}" if problems else "all is well"
    )
    what = folders[0].name if len(folders) == 1 else count(len(folders), "skill")
    lines = [*map(checking.annotation if github else str, problems), f"Checked {what}: {verdict}."]
    data = {"ok": not errors, "skills": len(folders), "problems": [asdict(problem) for problem in problems]}
    report(data, "\n".join(lines), as_json=as_json)
    return not errors


@commands.command()
def check(
    targets: Annotated[
        list[str] | None, typer.Argument(metavar="[SKILL|PATH]...", help="Default: all.")
    ] = None,
    github: Annotated[bool, typer.Option("--github", help="Print GitHub annotations.")] = False,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Find mistakes, secrets and personal data in skills."""
    from skillkit import Library
    from skillkit.library.checking import folders_to_check

    opened = Library.locate(library)
    if not _check(opened, folders_to_check(opened, targets or []), github=github, as_json=as_json):
        raise typer.Exit(1)


@commands.command()
def watch(library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Check each skill whenever it is saved."""
    from skillkit import Library
    from skillkit.library.checking import saves

    opened = Library.locate(library)
    note(f"Watching {opened.root}. Ctrl-C stops.")
    try:
        for folders in saves(opened):
            _check(opened, folders, as_json=as_json)
    except KeyboardInterrupt:
        note("Stopped.")
