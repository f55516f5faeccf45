"""A skill's past: its commits, their differences, and going back."""

from __future__ import annotations

import time
from dataclasses import dataclass

from skillkit.errors import UsageError
from skillkit.library.branches import Waiting, waiting
from skillkit.library.change import message_field
from skillkit.library.library import Library, checked_id
from skillkit.library.lock import LOCK, parse_lock
from skillkit.library.merge import merge
from skillkit.library.repository import Repository
from skillkit.skill import changes
from skillkit.skill.changes import Files

_SLOW_SECONDS = 0.25


@dataclass(frozen=True)
class Commit:
    commit: str
    date: str
    author: str
    subject: str
    cause: str
    run: str
    proven: bool
    waits: str
    """Why it waits. Empty once it is on the present branch."""
    screens: str


@dataclass(frozen=True)
class Difference:
    summary: list[str]
    diff: str

    @classmethod
    def between(cls, before: Files, after: Files) -> Difference:
        return cls(changes.summary(before, after), changes.diff(before, after))


def commits(repository: Repository, paths: list[str], *selection: str, waits: bool = False) -> list[Commit]:
    """Newest first."""
    log = repository.git(
        "log", "-z", "--no-follow", "--format=%H%n%aI%n%an%n%s%n%B", *selection, "--", *paths
    )
    found = []
    for entry in log.split("\0")[:-1]:
        commit, date, author, subject, message = entry.split("\n", 4)
        cause, run, proven, reason, screens = (
            message_field(message, key) for key in ("Cause", "Run", "Proven", "Waits", "Screens")
        )
        reason = (reason or "it is on the review branch") if waits else ""
        found.append(Commit(commit, date, author, subject, cause, run, proven == "yes", reason, screens))
    return found


def waiting_commits(repository: Repository, edits: Waiting) -> list[Commit]:
    head = repository.head()
    selection = ["--no-merges", "--full-history", "--topo-order", edits.tip, *([f"^{head}"] if head else [])]
    return commits(repository, repository.places(edits.id), *selection, waits=True)


def log(library: Library, skill_id: str | None, limit: int) -> list[Commit]:
    """The commits of one skill, those that wait included, or of the whole library."""
    repository = Repository.find(library.root)
    found = []
    if repository:
        head = repository.head()
        paths = repository.places(checked_id(skill_id)) if skill_id else [repository.path(library.root)]
        # Git uses its index of changed paths only when it is given one path.
        paths = [path for path in paths if (repository.top / path).exists()] or paths
        if skill_id and (edits := waiting(repository, head, skill_id)):
            found = waiting_commits(repository, edits)
        if head:
            start = time.monotonic()
            found += commits(repository, paths, f"--max-count={limit}", head)
            if time.monotonic() - start > _SLOW_SECONDS:
                repository.git.index_history()
    if skill_id and not found:
        library.require(skill_id)
    return found[:limit]


def _resolved(repository: Repository, revision: str) -> str:
    if commit := repository.git.resolve(revision):
        return commit
    raise UsageError(f"There is no commit {revision}. `skillkit log` lists them.")


def _before_last_change(repository: Repository, skill_id: str, tip: str | None) -> str | None:
    last = commits(repository, repository.places(skill_id), "--first-parent", "-1", tip) if tip else []
    return repository.git.resolve(f"{last[0].commit}^") if last else None


def diff(library: Library, skill_id: str, old: str | None, new: str | None) -> Difference:
    """From `old` to `new`, which defaults to the version in use. With neither, the latest change."""
    repository = library.repository()
    library.settle()
    after = (
        repository.skill_at(_resolved(repository, new), checked_id(skill_id))
        if new
        else library.files_in_use(skill_id)
    )
    before = repository.skill_at(_resolved(repository, old) if old else repository.head(), skill_id)
    if not old and before == after:
        before = repository.skill_at(_before_last_change(repository, skill_id, repository.head()), skill_id)
    if not before and not after:
        library.require(skill_id)
    return Difference.between(before, after)


def rollback(library: Library, skill_id: str, to: str | None) -> tuple[str, Difference]:
    """A new commit that undoes the latest change, or restores the skill as it was in `to`."""
    with library.repository().locked() as repository:
        library.drop_lapsed()
        head = repository.head()
        edits = waiting(repository, head, checked_id(skill_id))
        if edits and not to and library.pending.has(skill_id):
            return _undo_waiting(library, repository, edits)
        target = _resolved(repository, to) if to else _before_last_change(repository, skill_id, head)
        present, wanted = repository.skill_at(head, skill_id), repository.skill_at(target, skill_id)
        if not target or not wanted:
            library.require(skill_id)
            raise UsageError(f"{skill_id} has no {'version in ' + to if to else 'earlier version'}.")
        if wanted == present and not library.pending.has(skill_id):
            raise UsageError(f"{skill_id} is already as it was in {target[:7]}.")
        lock = repository.git.ask("cat-file", "blob", f"{target}:{repository.path(library.root / LOCK)}")
        pins = library.pins() | {
            name: pin for name, pin in parse_lock(lock or "{}").items() if name == skill_id
        }
        paths = library.paths(repository, skill_id, changes.edits(present, wanted) or wanted)
        message = f"Roll {skill_id} back to {target[:7]}\n"
        commit = repository.commit(paths | library.lock_edit(repository, pins), message)
        library.pending.drop(skill_id)
        return commit, Difference.between(present, wanted)


def _undo_waiting(library: Library, repository: Repository, edits: Waiting) -> tuple[str, Difference]:
    """The agent runs an edit that still waits, so that is the latest change."""
    wanted = repository.skill_at(_before_last_change(repository, edits.id, edits.tip), edits.id)
    if not wanted:
        raise UsageError(f"{edits.id} has no earlier version. `skillkit review drop {edits.id}` discards it.")
    paths = library.paths(repository, edits.id, changes.edits(edits.proposed, wanted))
    commit = repository.git.make_commit(
        [edits.tip], paths, f"Undo the last edit of {edits.id}\n", repository.git.person()
    )
    in_use = merge(edits.proposed, library.files_in_use(edits.id), wanted)
    repository.set_branch(edits.branch, commit)
    library.pending.drop(edits.id)
    # An undone undo may bring back an edit that must not be used, so only the agent's commits are followed.
    if (
        not in_use.conflicts
        and waiting_commits(repository, edits)[0].run
        and in_use.files != library.files(edits.id)
    ):
        library.pending.keep(edits.id, in_use.files, over=library.files(edits.id))
    return commit, Difference.between(edits.proposed, wanted)
