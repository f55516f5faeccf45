"""Where skills come from: a folder or a git repository, read with suspicion."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from skillkit import limits
from skillkit.errors import UsageError
from skillkit.library.git import Git, GitError
from skillkit.library.layout import skill_folders
from skillkit.library.settings import SETTINGS, nearest_settings
from skillkit.skill.changes import content_hash
from skillkit.skill.formats import SkillFileError
from skillkit.skill.skill import METADATA, Skill, file_names, files_in

_HOST = re.compile(
    r"(?P<scheme>[A-Za-z][\w+.-]*)://(?:(?P<user>[^/]*)@)?(?P<host>[^/]*)|\w[\w.-]*@\w[\w.-]*:"
)
_SCHEMES = (None, "https", "ssh", "file")  # None stands for user@host:path.


@dataclass(frozen=True)
class Source:
    place: str
    """A URL or an absolute path."""
    ref: str | None = None

    @classmethod
    def parse(cls, text: str) -> tuple[Source, str | None]:
        """The source and the skill in SOURCE[@REF][#SKILL]."""
        rest, _, skill = text.rpartition("#") if "#" in text and not os.path.lexists(text) else (text, "", "")
        if host := _HOST.match(rest := rest.removeprefix("git+")):
            path, _, ref = rest[host.end() :].partition("@")
            return cls(host[0] + path, ref or None), skill or None
        # A folder's own name may hold an @.
        for end in (len(rest), *(found.start() for found in re.finditer("@", rest))):
            if end and (folder := Path(rest[:end]).expanduser()).is_dir():
                return cls(str(folder.resolve()), rest[end + 1 :] or None), skill or None
        raise UsageError(f"{rest} is neither a folder nor a git URL.")

    @classmethod
    def pinned(cls, place: str, ref: str | None, root: Path) -> Source:
        return cls(place if _HOST.match(place) else str((root / place).resolve()), ref)

    @property
    def public(self) -> str:
        """The place without credentials."""
        host = _HOST.match(self.place)
        if not host or not host["scheme"]:
            return self.place
        user = f"{host['user'].partition(':')[0]}@" if host["user"] and host["scheme"] == "ssh" else ""
        return f"{host['scheme']}://{user}{host['host']}{self.place[host.end() :].partition('?')[0]}"

    @contextmanager
    def fetched(self) -> Iterator[tuple[Path, str | None]]:
        """A folder with the source's files, and the commit that they are of, if any."""
        folder, host = Path(self.place), _HOST.match(self.place)
        if host and host["scheme"] not in _SCHEMES:
            raise UsageError(f"{self.public}: a source's URL must start with https://, ssh:// or file://.")
        if not host and not folder.is_dir():
            raise UsageError(f"The source {folder} is not there.")
        is_bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
        if not (host or self.ref or is_bare):
            is_clean = (folder / ".git").exists() and Git(folder).ask("status", "--porcelain") == ""
            yield folder, Git(folder).resolve("HEAD") if is_clean else None
            return
        with tempfile.TemporaryDirectory() as aside:
            yield Path(aside).resolve(), self._clone(Path(aside))

    def _clone(self, folder: Path) -> str:
        git = Git(folder)
        try:
            # As the user, so that their credential helper and ssh agent can answer.
            Git(folder, as_user=True)(
                "clone", "--quiet", "--no-checkout", "--template=", "--origin=origin", "--", self.place, "."
            )
            names = (f"origin/{self.ref}", self.ref) if self.ref else ("HEAD", "origin/main", "origin/master")
            commit = next(filter(None, map(git.resolve, names)), None)
            if commit is None:
                raise UsageError(f"{self.public} has no {self.ref or 'default branch; name one with @REF'}.")
            git("checkout", "--quiet", "--detach", commit)
        except GitError as error:
            raise UsageError(
                f"Cannot read {self.public}: {str(error).replace(self.place, self.public)}"
            ) from None
        return commit


def vetted_names(folder: Path, top: Path) -> list[str]:
    """The files in a stranger's folder, none of which is a link or oversized."""
    if folder.resolve() != folder or not folder.is_relative_to(top):
        raise UsageError(f"Refused {os.path.relpath(folder, top)}: it is a link, or lies outside its source.")
    names = file_names(folder)
    for name in names:
        path = folder / name
        if path.is_symlink() or not path.is_file():
            raise UsageError(f"Refused {path.relative_to(top)}: it is a link, or no ordinary file.")
        if path.stat().st_size > limits.FILE_BYTES:
            raise UsageError(
                f"Refused {path.relative_to(top)}: it is larger than {limits.FILE_BYTES:,} bytes."
            )
    return names


def offered(top: Path) -> dict[str, Path]:
    """Id to folder, for one skill's folder, a folder of skills, or a project with a skillkit.toml."""
    if os.path.lexists(top / METADATA):
        return {read_skill(top, top).id: top}
    settings = nearest_settings(top) if (top / SETTINGS).is_file() else None
    return {
        name: Path(folder)
        for name, folder in sorted(skill_folders(settings.library if settings else top).items())
    }


def read_skill(folder: Path, top: Path, *, known: str | None = None) -> Skill:
    """Files with the `known` hash were checked when they were installed."""
    vetted_names(folder, top)
    try:
        skill = Skill(files_in(folder))
        if known and known == content_hash(skill.files):
            return skill
        skill.validated()
        if folder != top and skill.id != folder.name:
            raise SkillFileError(METADATA, f"the id {skill.id} is not the folder's name")
    except SkillFileError as error:
        raise error.inside(folder.relative_to(top)) from error
    return skill
