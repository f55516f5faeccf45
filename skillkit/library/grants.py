"""What this user has approved and trusted. It is kept outside the library, where no skill can reach."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from skillkit.skill.formats import parse
from skillkit.storage import write_private


class Grants(BaseModel, defer_build=True):
    format: Literal[1] = 1
    foreign: set[str] = set()
    """Skills that came from elsewhere, whatever the lock file says later."""
    approved: dict[str, set[str]] = {}
    """Skill to the behaviour that the user saw, and those that proven local repairs made of it."""
    trusted: dict[str, set[str]] = {}


def read_grants(state: Path) -> Grants:
    path = state / "grants.json"
    return parse(Grants, str(path), path.read_text("utf-8")) if path.exists() else Grants()


@contextmanager
def editing_grants(state: Path) -> Iterator[Grants]:
    from filelock import FileLock

    with FileLock(state / "grants.flock"):
        grants = read_grants(state)
        yield grants
        write_private(state / "grants.json", grants.model_dump_json().encode())
