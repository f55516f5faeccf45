"""Committing beside a person's unfinished work, other writers and kills.

A commit is made without the index, and a journal then says which files must follow once the branch
has moved. Whoever opens the library next finishes what a killed writer began."""

from __future__ import annotations

import json
import os
import posixpath
import tempfile
import time
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skillkit.errors import NeedsPerson, UsageError
from skillkit.library import gitdir
from skillkit.library.git import Edits, Git, GitError
from skillkit.library.layout import SKILLS
from skillkit.skill.skill import METADATA, file_text, is_skill_file
from skillkit.storage import home, write_private

UNTRACKED, DELETED, MODIFIED = ("??", "!!"), (" D",), (" M",)  # As `git status` says it.

_PATIENCE = 2.0  # Seconds that a working git may hold one of its locks.
_UNFINISHED = {
    "MERGE_HEAD": "a merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "BISECT_LOG": "a bisection",
}


def _stays(lock: Path) -> bool:
    deadline = time.monotonic() + _PATIENCE
    while lock.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    return lock.exists()


def _checksum(path: Path) -> int | None:
    return zlib.crc32(path.read_bytes()) if path.is_file() else None


class Repository:
    """The repository that holds a library. Paths are relative to its top."""

    def __init__(self, root: Path, top: Path) -> None:
        self.root, self.top, self.git = root, top, Git(top)
        self._journal = gitdir.git_folder(top) / gitdir.JOURNAL
        self._seen: dict[str, int | None] = {}

    @classmethod
    def find(cls, root: Path) -> Repository | None:
        """A repository around the library counts unless it ignores it or merely holds SKILLKIT_HOME."""
        top = gitdir.work_tree(root)
        if top is None or top == root:
            return cls(root, top) if top else None
        ignored = Git(top).ask("--no-literal-pathspecs", "check-ignore", "--", f"{root}/") is not None
        return None if ignored or root.is_relative_to(home().resolve()) else cls(root, top)

    @classmethod
    def create(cls, root: Path) -> Repository:
        try:
            root.mkdir(parents=True, exist_ok=True)
            # Made aside and moved in, so that nobody meets half a repository.
            with tempfile.TemporaryDirectory(dir=root, prefix=".") as aside:
                Git(root)(
                    "init", "--initial-branch", Git(root).ask("config", "init.defaultBranch") or "main", aside
                )
                Path(aside, ".git").rename(root / ".git")
        except OSError as error:
            if not (root / ".git").exists():
                raise UsageError(f"Cannot make a library in {root}: {error.strerror}.") from error
        return cls(root, root)

    @contextmanager
    def locked(self) -> Iterator[Repository]:
        """The system frees this lock when its holder dies."""
        from filelock import FileLock

        with FileLock(gitdir.common_folder(self.top) / "skillkit.flock"):
            if self._journal.exists():
                self._recover()
            yield self

    def path(self, place: Path) -> str:
        return place.relative_to(self.top).as_posix()

    def head(self) -> str | None:
        return self.git.resolve("HEAD")

    def hooks(self) -> Path:
        return self.top / Git(self.top, as_user=True)("rev-parse", "--git-path", "hooks")

    def places(self, skill_id: str) -> list[str]:
        return [self.path(self.root / SKILLS / skill_id), self.path(self.root / skill_id)]

    def skill_at(self, commit: str | None, skill_id: str) -> dict[str, str]:
        """A skill's files in a commit; none if it is not there."""
        tree = self.git.tree(commit, *self.places(skill_id)) if commit else {}
        folder = next((f"{place}/" for place in self.places(skill_id) if f"{place}/{METADATA}" in tree), None)
        entries = {
            path.removeprefix(folder): entry
            for path, entry in tree.items()
            if folder and path.startswith(folder)
        }
        contents = self.git.contents({name: entry for name, entry in entries.items() if is_skill_file(name)})
        return {name: file_text(name, data) for name, data in contents.items()}

    def obstacle(self, paths: Collection[str], *, adopt: Collection[str] = ()) -> str:
        """Why these files cannot be committed now, if so. Files with a status in `adopt` pass."""
        folder = gitdir.git_folder(self.top)
        for marker, work in _UNFINISHED.items():
            if (folder / marker).exists():
                return f"{work} is in progress"
        if self.git.ask("symbolic-ref", "--quiet", "HEAD") is None:
            return "no branch is checked out"
        if _stays(folder / "index.lock"):
            return f"another git command holds {folder / 'index.lock'}"
        for parent in {posixpath.dirname(path) for path in paths}:
            if (self.top / parent).resolve() != self.top / parent:
                return f"{parent} is a link"
        self._seen = {path: _checksum(self.top / path) for path in paths}
        scope = posixpath.commonpath(list(paths)) or "."
        status = self.git("status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored", "--", scope)
        for line in status.split("\0"):
            if line[3:] in paths and line[:2] not in adopt:
                return f"{line[3:]} has uncommitted changes"
        return ""

    def commit(
        self, edits: Edits, message: str, *, merged: str | None = None, adopt: Collection[str] = ()
    ) -> str:
        """A person's commit on the present branch. `merged` is its second parent."""
        if obstacle := self.obstacle(edits, adopt=adopt):
            raise NeedsPerson(f"Nothing was changed, because {obstacle}. Settle that with git and try again.")
        head = self.head()
        commit = self.git.make_commit([head, merged], edits, message, self.git.person())
        is_empty = head and self.git.ask("diff-tree", "--quiet", head, commit) is not None
        return self.advance(head, head if head and is_empty else commit, edits)

    def advance(self, head: str | None, commit: str, edits: Edits) -> str:
        """Move the present branch from `head` to `commit`, and with it the files that met no obstacle."""
        files = {path: (self._seen[path], text) for path, text in edits.items()}
        with self._journalled(self.git("symbolic-ref", "HEAD"), commit, files):
            self._insist("update-ref", "-m", "skillkit", "HEAD", commit, head or "")
        return commit

    def set_branch(self, branch: str, commit: str | None) -> None:
        """None deletes the branch."""
        with self._journalled(f"refs/heads/{branch}", commit, {}):
            # Unlike update-ref, this refuses to move a branch that somebody has checked out.
            self._insist("branch", *(("--force", "--no-track", branch, commit) if commit else ("-D", branch)))

    @contextmanager
    def _journalled(
        self, ref: str, commit: str | None, files: dict[str, tuple[int | None, str | None]]
    ) -> Iterator[None]:
        journal = {"format": 1, "ref": ref, "commit": commit, "files": files}
        write_private(self._journal, json.dumps(journal).encode(), durable=True)
        yield
        if commit and files:
            self._follow(commit, files)
        self._journal.unlink()

    def _insist(self, *arguments: str, stdin: bytes = b"") -> None:
        """Editors and shell prompts take git's locks for a moment."""
        deadline = time.monotonic() + _PATIENCE
        while True:
            self._journal.touch()
            status, _, complaint = self.git.attempt(*arguments, stdin=stdin)
            if status == 0:
                return
            if status > 0:
                os.utime(self._journal, (0, 0))  # Git was not killed, so no lock that remains is ours.
            if ".lock" not in complaint or time.monotonic() > deadline:
                raise GitError(f"git failed: {complaint}")
            time.sleep(0.05)

    def _follow(self, commit: str, files: dict[str, tuple[int | None, str | None]]) -> None:
        # A folder counts as a skill while it has its metadata, so that comes last and goes first.
        def turn(path: str) -> int:
            return 0 if not path.endswith(METADATA) else -1 if files[path][1] is None else 1

        for path in sorted(files, key=turn):
            seen, text = files[path]
            if _checksum(self.top / path) == seen:  # Otherwise it is written already, or edited by hand.
                self._write(self.top / path, text)
        tree = self.git.tree(commit, posixpath.commonpath(list(files)) or ".")
        entries = (
            f"{tree[path].mode} {tree[path].oid}\t{path}\0"
            if path in tree
            else f"0 {'0' * len(commit)}\t{path}\0"
            for path in files
        )
        self._insist("update-index", "-z", "--index-info", stdin=os.fsencode("".join(entries)))

    def _write(self, path: Path, text: str | None) -> None:
        if text is None:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                for folder in path.parents[: len(path.relative_to(self.root).parts) - 1]:
                    folder.rmdir()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{path.name}.new")
            draft.write_bytes(text.encode(errors="replace"))
            draft.replace(path)

    def _recover(self) -> None:
        journal = json.loads(self._journal.read_bytes())
        own, shared = gitdir.git_folder(self.top), gitdir.common_folder(self.top)
        last_command = self._journal.stat().st_mtime
        for name in (
            own / "index",
            own / "HEAD",
            shared / journal["ref"],
            shared / "packed-refs",
            shared / "config",
        ):
            lock = Path(f"{name}.lock")
            # Only a lock that dates from the killed writer's last command is taken to be its own.
            with suppress(FileNotFoundError):
                if 0 <= lock.stat().st_mtime - last_command < _PATIENCE and _stays(lock):
                    lock.unlink()
        if journal["files"] and self.head() == journal["commit"]:
            self._follow(journal["commit"], journal["files"])
        self._journal.unlink()
