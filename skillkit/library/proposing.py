"""Offering a skill's waiting edits to the team as a pull request."""

import shutil
import subprocess
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

from skillkit.errors import SkillkitError, UsageError
from skillkit.library.branches import Waiting, waiting
from skillkit.library.git import Edits, Git
from skillkit.library.library import Library
from skillkit.library.merge import merge
from skillkit.library.repository import Repository
from skillkit.library.review import describe, required
from skillkit.skill import changes


@dataclass(frozen=True)
class Proposal:
    id: str
    remote: str
    branch: str
    commit: str
    title: str
    body: str
    url: str | None
    problem: str
    """Why no pull request was opened, if so."""


def propose(library: Library, skill_id: str) -> Proposal:
    """One commit by the user on top of what the remote has, so that nothing else of theirs is published."""
    repository = library.repository()
    edits, user = required(repository, skill_id), Git(repository.top, as_user=True)
    review = describe(library, repository, edits)
    remote, base = _destination(user)
    refs, sent = f"refs/remotes/{remote}", f"refs/skillkit/proposed/{skill_id}"
    target = repository.git.resolve(f"{refs}/{base}") if base else None
    open_proposal = waiting(repository, target, skill_id, refs)
    start = open_proposal.tip if open_proposal else target
    there = repository.skill_at(start, skill_id)
    went_before = (
        open_proposal and repository.git.ask("merge-base", "--is-ancestor", sent, edits.tip) is not None
    )
    known = repository.skill_at(sent, skill_id) if went_before else edits.base
    merged = merge(known if there else {}, there, edits.proposed)
    if merged.conflicts:
        raise SkillkitError(f"The edit collides with one on {remote}. Pull, and review it again.\n{merged}")
    if paths := library.paths(repository, skill_id, changes.edits(there, merged.files)):
        commit = _commit_as_user(repository, start, paths, review.message)
        _push(user, remote, edits, commit)
    elif open_proposal:
        commit = open_proposal.tip
    else:
        raise UsageError(f"{remote} has this edit already. Pull to get it.")
    repository.git("update-ref", sent, edits.tip)
    # As a code block, nothing that a screen said can mention a person, close an issue or load an image.
    body = f"Edits of the skill `{skill_id}`, made by skillkit.\n\n{textwrap.indent(str(review), '    ')}\n"
    url, problem = _pull_request(repository.top, base, edits.branch, review.subject, body)
    return Proposal(skill_id, remote, edits.branch, commit, review.subject, body, url, problem)


def _destination(user: Git) -> tuple[str, str | None]:
    """The remote, freshly fetched, and its branch that the edit is for; an empty remote has none."""
    remotes, branch = user("remote").split(), user("branch", "--show-current")
    if not remotes:
        raise UsageError(
            "The library has no remote. Add one with `git remote add`, or use `skillkit review accept`."
        )
    remote = next(
        name
        for name in (user.ask("config", f"branch.{branch}.remote"), "origin", *remotes)
        if name and name in remotes
    )
    user("fetch", "--quiet", "--prune", "--", remote)
    followed = (user.ask("config", f"branch.{branch}.merge") or "").removeprefix("refs/heads/")
    default = (user.ask("symbolic-ref", f"refs/remotes/{remote}/HEAD") or "").removeprefix(
        f"refs/remotes/{remote}/"
    )
    names = (followed, default, branch, "main", "master")
    return remote, next(
        (name for name in names if name and user.resolve(f"refs/remotes/{remote}/{name}")), None
    )


def _commit_as_user(repository: Repository, start: str | None, paths: Edits, message: str) -> str:
    """In a work tree of its own, where the user's hooks see this edit and none of their other work."""
    git = repository.git
    start = start or git.make_commit([], {}, "Start a library of skills\n", git.person())
    wanted = git.make_commit([start], paths, message, git.person())
    with tempfile.TemporaryDirectory() as aside:
        git("worktree", "add", "--quiet", "--detach", aside, wanted)
        try:
            Git(Path(aside))("reset", "--quiet", "--soft", start)
            user = Git(Path(aside), as_user=True)
            name, _, email = git.person().removesuffix(">").partition(" <")
            settings = (f"core.hooksPath={repository.hooks()}", f"user.name={name}", f"user.email={email}")
            options = [word for setting in settings for word in ("-c", setting)]
            user(
                *options,
                "commit",
                "--quiet",
                "--cleanup=whitespace",
                "--file=-",
                stdin=message.encode(errors="replace"),
            )
            return user("rev-parse", "HEAD")
        finally:
            git("worktree", "remove", "--force", aside)


def _push(user: Git, remote: str, edits: Waiting, commit: str) -> None:
    # The lease lets a branch that was merged and left behind be replaced, and none that has moved since.
    seen = user.resolve(f"refs/remotes/{remote}/{edits.branch}") or ""
    user(
        "push",
        "--quiet",
        f"--force-with-lease={edits.branch}:{seen}",
        "--",
        remote,
        f"{commit}:refs/heads/{edits.branch}",
    )


def _pull_request(
    folder: Path, base: str | None, branch: str, title: str, body: str
) -> tuple[str | None, str]:
    gh = shutil.which("gh")
    if not gh or not base:
        return None, "the remote has no branch to merge into" if gh else "gh is not installed"
    command = [gh, "pr", "create", f"--base={base}", f"--head={branch}", f"--title={title}", "--body-file=-"]
    result = subprocess.run(
        command, cwd=folder, input=body, capture_output=True, encoding="utf-8", errors="replace"
    )
    is_open = result.returncode == 0 or "already exists" in result.stderr
    links = [word for word in (result.stderr + " " + result.stdout).split() if word.startswith("http")]
    return (
        (links[-1], "")
        if is_open and links
        else (None, f"gh said: {result.stderr.strip() or result.stdout.strip()}")
    )
