"""A folder of skills, kept in git. Reading one never starts git."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from skillkit.errors import UsageError
from skillkit.library import gitdir
from skillkit.library.change import Change, Recorded
from skillkit.library.git import Edits
from skillkit.library.grants import editing_grants, read_grants
from skillkit.library.layout import SKILLS, WORKFLOWS, check_size, skill_folders
from skillkit.library.lock import LOCK, Pin, parse_lock, render_lock
from skillkit.library.pending import Pending
from skillkit.library.repository import Repository
from skillkit.library.settings import nearest_settings
from skillkit.skill.changes import behaviour_hash
from skillkit.skill.formats import SkillFileError, line_of
from skillkit.skill.metadata import is_id
from skillkit.skill.skill import METADATA, Skill, files_in
from skillkit.storage import decode, home

if TYPE_CHECKING:
    from skillkit.library.retrieval.index import Index, SearchResult

__all__ = ["Change", "Library", "Recorded", "Standing"]

Standing = Literal["own", "unreviewed", "installed", "trusted"]


def checked_id(skill_id: str) -> str:
    if not is_id(skill_id):
        raise UsageError(f"{skill_id!r} cannot name a skill. Use up to 64 letters, digits and hyphens.")
    return skill_id


class Library:
    def __init__(self, root: Path | str) -> None:
        self.root = Path(root).expanduser().resolve()
        if self.root.is_file():
            raise UsageError(f"{self.root} is a file, and a library is a folder.")

    @classmethod
    def locate(cls, explicit: Path | None = None) -> Library:
        """The given folder, else the one that the nearest skillkit.toml names, else the personal library."""
        if explicit:
            return cls(explicit)
        settings = nearest_settings(Path.cwd())
        return cls(settings.library if settings else home() / "library")

    @cached_property
    def state(self) -> Path:
        """What this user keeps about the library, outside it."""
        return home("libraries", hashlib.sha256(os.fsencode(self.root)).hexdigest()[:16])

    @cached_property
    def pending(self) -> Pending:
        return Pending(home("libraries", self.state.name, "pending"))

    @property
    def roots(self) -> list[Path]:
        """The folders to search; a skill in a later one overrides its namesake in an earlier one."""
        self.settle()
        return [self.root, self.pending.folder]

    def settle(self) -> None:
        """Make the files fit to read."""
        top = gitdir.work_tree(self.root)
        if top and (gitdir.git_folder(top) / gitdir.JOURNAL).exists():
            with Repository(self.root, top).locked():
                pass  # Waits for a commit that is under way, or finishes one whose writer was killed.
        self.drop_lapsed()

    def drop_lapsed(self) -> None:
        self.pending.drop_lapsed(gitdir.work_tree(self.root), self.files)

    @property
    def index(self) -> Index:
        from skillkit.library.retrieval.index import Index

        return Index(self.roots)

    def search(self, text: str) -> SearchResult:
        return self.index.search(text)

    def folders(self) -> dict[str, str]:
        """Id to folder, for the version of each skill that the agent runs."""
        found = {name: folder for root in self.roots for name, folder in skill_folders(root).items()}
        return dict(sorted(found.items()))

    def folder(self, skill_id: str) -> Path:
        """Where a skill lies in the library, or would."""
        nested, direct = self.root / SKILLS / checked_id(skill_id), self.root / skill_id
        found = next((place for place in (nested, direct) if os.path.lexists(place / METADATA)), None)
        return found or (nested if nested.parent.is_dir() or skill_id in (SKILLS, WORKFLOWS) else direct)

    def _folder_in_use(self, skill_id: str) -> Path:
        in_library = self.folder(skill_id)
        return self.pending.folder / skill_id if self.pending.has(skill_id) else in_library

    def files(self, skill_id: str) -> dict[str, str]:
        """A skill's files in the library's folder, valid or not; none if it is not there."""
        return files_in(self.folder(skill_id))

    def files_in_use(self, skill_id: str) -> dict[str, str]:
        return files_in(self._folder_in_use(skill_id))

    def has(self, skill_id: str) -> bool:
        self.settle()
        return is_id(skill_id) and os.path.lexists(self._folder_in_use(skill_id) / METADATA)

    def require(self, skill_id: str) -> None:
        if not self.has(skill_id):
            from difflib import get_close_matches

            close = get_close_matches(skill_id, self.folders(), 1)
            hint = f"Did you mean {close[0]}?" if close else "`skillkit list` shows what it has."
            raise UsageError(f"{self.root} has no skill named {skill_id}. {hint}")

    def require_room(self, ids: Iterable[str]) -> None:
        check_size(self.root, len({*skill_folders(self.root), *ids}))

    def get(self, skill_id: str) -> Skill:
        """The version that the agent runs."""
        self.require(skill_id)
        folder = self._folder_in_use(skill_id)
        skill = Skill.load(folder)
        if skill.id != skill_id:
            line = line_of(skill.files[METADATA], ("id",))
            raise SkillFileError(str(folder / METADATA), f"the id must be {skill_id}, as the folder is", line)
        return skill

    def repository(self) -> Repository:
        if repository := Repository.find(self.root):
            return repository
        raise UsageError(f"{self.root} has no history yet.")

    def pins(self) -> dict[str, Pin]:
        path = self.root / LOCK
        return parse_lock(decode(path.read_bytes(), "replace")) if path.exists() else {}

    def lock_edit(self, repository: Repository, pins: dict[str, Pin]) -> dict[str, str | None]:
        return {} if pins == self.pins() else {repository.path(self.root / LOCK): render_lock(pins)}

    def standing(self, skill: Skill) -> Standing:
        grants, behaviour = read_grants(self.state), behaviour_hash(skill)
        if behaviour in grants.trusted.get(skill.id, ()):
            return "trusted"
        if skill.id not in grants.foreign and skill.id not in self.pins():
            return "own"
        return "installed" if behaviour in grants.approved.get(skill.id, ()) else "unreviewed"

    def approve(self, skill: Skill) -> None:
        """The user has seen what this version does and lets it run."""
        with editing_grants(self.state) as grants:
            grants.approved.setdefault(skill.id, set()).add(behaviour_hash(skill))

    def trust(self, skill: Skill) -> None:
        """This version may take its irreversible steps without asking."""
        self.approve(skill)
        with editing_grants(self.state) as grants:
            grants.trusted[skill.id] = {behaviour_hash(skill)}

    def revoke(self, skill_id: str) -> bool:
        """Whether there was any trust to take back."""
        with editing_grants(self.state) as grants:
            return grants.trusted.pop(skill_id, None) is not None

    def record(self, change: Change) -> Recorded:
        """One commit, or none if nothing changed."""
        from skillkit.library.recording import record

        return record(self, change)

    @contextmanager
    def writing(self) -> Iterator[Repository]:
        """The library's repository, made if need be, with every other writer kept out."""
        with (Repository.find(self.root) or Repository.create(self.root)).locked() as repository:
            yield repository

    def paths(self, repository: Repository, skill_id: str, edits: Edits) -> dict[str, str | None]:
        """Edits of one skill's files, as edits of the repository's."""
        folder = repository.path(self.folder(skill_id))
        return {f"{folder}/{name}": text for name, text in edits.items()}
