"""skillkit.toml, which names a project's library."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from skillkit.errors import UsageError
from skillkit.library.git import Git
from skillkit.storage import decode

SETTINGS = "skillkit.toml"


@dataclass(frozen=True)
class Settings:
    library: Path
    review: bool | None = None
    """Whether every edit waits for review. By default it does where the library has a remote."""


def _read(path: Path) -> Settings:
    try:
        data = tomllib.loads(decode(path.read_bytes()))
    except (ValueError, OSError) as error:
        raise UsageError(f"{path}: {error}") from error
    if str(data.get("format", 1)) != "1":
        raise UsageError(f"{path}: format {data['format']!r} needs a newer skillkit")
    if unknown := data.keys() - {"format", "library", "review"}:
        raise UsageError(f"{path}: {min(unknown)} is no setting. There are library and review.")
    library, review = data.get("library", "."), data.get("review")
    if not isinstance(library, str) or not isinstance(review, bool | None):
        raise UsageError(f"{path}: library must be a folder's name in quotes, and review true or false")
    try:
        return Settings((path.parent / Path(library).expanduser()).resolve(), review)
    except (RuntimeError, ValueError, OSError) as error:
        raise UsageError(f"{path}: library is no usable folder: {error}") from error


def nearest_settings(folder: Path) -> Settings | None:
    paths = (parent / SETTINGS for parent in (folder, *folder.parents))
    return next((_read(path) for path in paths if path.is_file()), None)


def is_reviewed(library: Path, git: Git) -> bool:
    settings = nearest_settings(library)
    review = settings.review if settings and settings.library == library else None
    return bool(git("remote")) if review is None else review
