"""Commands for a skill's past, and for the edits that wait."""

import shlex
from dataclasses import asdict
from typing import Annotated, Literal

import typer

from skillkit.errors import UsageError
from skillkit_runtime.interfaces.cli.listing import Prefer, SkillId, bullets, say_diff, table
from skillkit_runtime.interfaces.cli.options import AsJson, LibraryFolder
from skillkit_runtime.interfaces.cli.output import report, say

commands = typer.Typer()

AnySkill = Annotated[str | None, typer.Argument(metavar="[SKILL]", help="Default: all.")]


@commands.command()
def log(
    skill: AnySkill = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="At most this many commits.")] = 50,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """List a skill's commits, with their causes."""
    from skillkit import Library
    from skillkit.library import history

    commits = history.log(Library.locate(library), skill, limit)
    rows = []
    for entry in commits:
        rows.append(
            (
                entry.commit[:7],
                entry.date[:10],
                entry.author,
                "(waiting) " * bool(entry.waits) + entry.subject,
            )
        )
        rows += [("", "", "", f"{entry.cause} (run {entry.run})")] if entry.cause else []
    report([asdict(entry) for entry in commits], table(rows) or "No commits yet.", as_json=as_json)


@commands.command()
def diff(
    skill: SkillId,
    old: Annotated[
        str | None, typer.Argument(help="A commit. Default: just before the latest change.")
    ] = None,
    new: Annotated[str | None, typer.Argument(help="A commit. Default: the version in use.")] = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed in a skill, in words and line by line."""
    from skillkit import Library
    from skillkit.library import history

    change = history.diff(Library.locate(library), skill, old, new)
    text = "\n".join(bullets(change.summary)) or "Nothing changed in what the skill does."
    report({"id": skill} | asdict(change), text, as_json=as_json)
    say_diff("" if as_json else change.diff)


@commands.command()
def rollback(
    skill: SkillId,
    to: Annotated[
        str | None, typer.Argument(help="A commit. Default: just before the latest change.")
    ] = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Take a skill back to an earlier version, in a new commit."""
    from skillkit import Library
    from skillkit.library import history

    commit, change = history.rollback(Library.locate(library), skill, to)
    text = "\n".join([f"Rolled {skill} back in {commit[:7]}.", *bullets(change.summary)])
    report({"id": skill, "commit": commit} | asdict(change), text, as_json=as_json)


@commands.command()
def review(
    action: Annotated[Literal["list", "accept", "drop"], typer.Argument()] = "list",
    skill: Annotated[str | None, typer.Argument(metavar="[SKILL]")] = None,
    prefer: Prefer = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """List the agent's edits that wait, or accept or drop a skill's."""
    from skillkit import Library
    from skillkit.library.review import accept, drop, reviews
    from skillkit.library.workflows import waiting_changes

    opened = Library.locate(library)
    if action != "list":
        if not skill:
            raise UsageError(f"Say which skill: skillkit review {action} SKILL")
        commit = accept(opened, skill, prefer) if action == "accept" else drop(opened, skill)
        text = (
            f"Accepted the edits of {skill} in"
            if action == "accept"
            else f"Dropped the edits of {skill}, last at"
        )
        report({"id": skill, "commit": commit}, f"{text} {commit[:7]}.", as_json=as_json)
        return
    workflows = waiting_changes(opened)
    found = [edits for edits in (*reviews(opened), workflows) if edits and skill in (None, edits.id)]
    report([asdict(edits) for edits in found], "" if found else "No edits wait.", as_json=as_json)
    for edits in [] if as_json else found:
        say(f"{edits.id}, on {edits.branch}{', in use here meanwhile' * edits.in_use}\n\n{edits}")
        say_diff(edits.diff)
        if edits.conflicts:
            say(f"\nIt collides with a later change to {', '.join(edits.conflicts)}.")
        if edits is workflows:
            git = f"git -C {shlex.quote(str(opened.root))}"
            say(f"\nNext: {git} merge {edits.branch}, or {git} branch -D {edits.branch}\n")
        else:
            say(f"\nNext: skillkit review accept|drop {edits.id}, or skillkit propose {edits.id}\n")


@commands.command()
def propose(skill: AnySkill = None, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Push the edits that wait, and open a pull request for each skill."""
    from skillkit import Library
    from skillkit.library import proposing
    from skillkit.library.review import reviews

    opened, proposals = Library.locate(library), []
    for name in [skill] if skill else [edits.id for edits in reviews(opened)]:
        made = proposing.propose(opened, name)
        proposals.append(asdict(made))
        by_hand = f"Open the pull request yourself ({made.problem}):\n\n{made.title}\n\n{made.body}"
        if not as_json:
            say(f"Pushed {made.branch} to {made.remote}.\n{made.url or by_hand}")
    report(proposals, "" if proposals else "No edits wait.", as_json=as_json)
