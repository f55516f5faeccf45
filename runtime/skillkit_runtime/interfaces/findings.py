"""One line of `skillkit doctor`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from skillkit.errors import SkillkitError


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "absent", "broken"]
    """What is absent is needed for some uses only."""
    detail: str


class Absent(SkillkitError):
    """What a probe raises for something that only some uses need."""


def finding_of(check: str, probe: Callable[[], str]) -> Finding:
    try:
        return Finding(check, "ok", probe())
    except (SkillkitError, OSError) as error:
        return Finding(check, "absent" if isinstance(error, Absent) else "broken", str(error))
