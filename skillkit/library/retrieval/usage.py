"""How often each skill has run and succeeded on this computer."""

import json
from contextlib import suppress
from pathlib import Path

from skillkit.storage import home, write_private

FORMAT = 1


def _file() -> Path:
    return home() / "usage.json"


def records() -> dict[str, tuple[int, int]]:
    """Successes and failures by skill id. A damaged record counts as none."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        stored = json.loads(_file().read_bytes())
        if stored["format"] == FORMAT:
            return {name: (abs(int(good)), abs(int(bad))) for name, (good, bad) in stored["skills"].items()}
    return {}


def count_run(skill: str, succeeded: bool) -> None:
    from filelock import FileLock

    with FileLock(_file().with_suffix(".lock")):
        counts = records()
        successes, failures = counts.get(skill, (0, 0))
        counts[skill] = (successes + succeeded, failures + (not succeeded))
        write_private(_file(), json.dumps({"format": FORMAT, "skills": counts}).encode())
