"""skillkit.lock: where each installed skill came from."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from skillkit.skill.formats import SkillFileError, parse
from skillkit.skill.metadata import Id

LOCK = "skillkit.lock"


class Pin(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    source: str | None = None
    """A git URL, or a folder relative to the library. An imported skill has none."""
    ref: str | None = None
    """The branch, tag or commit that was asked for."""
    commit: Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")] | None = None
    hash: str
    """Of the skill's files as their source has them."""


class Lock(BaseModel, defer_build=True):
    format: Literal[1] = 1
    skills: dict[Id, Pin] = {}


def parse_lock(text: str) -> dict[str, Pin]:
    try:
        return parse(Lock, f"{LOCK}.json", text).skills
    except SkillFileError as error:
        raise SkillFileError(LOCK, error.problem, error.line) from error


def render_lock(pins: dict[str, Pin]) -> str:
    return Lock(skills=dict(sorted(pins.items()))).model_dump_json(indent=2, exclude_none=True) + "\n"
