"""Where skills lie inside a library's folder."""

import os
from pathlib import Path

from skillkit import limits
from skillkit.errors import UsageError
from skillkit.skill.skill import METADATA

SKILLS, WORKFLOWS = "skills", "workflows"


def check_size(root: Path, skills: int) -> None:
    if skills > limits.LIBRARY_SKILLS:
        raise UsageError(f"{root}: a library may have {limits.LIBRARY_SKILLS:,} skills at most. Split it.")


def skill_folders(root: Path) -> dict[str, str]:
    """Name to path, for every folder with a metadata.json directly in `root` or in its skills/ folder.

    Plain strings, because a library may hold ten thousand and this runs on every search."""
    folders = {
        entry.name: entry.path
        for parent in (root, root / SKILLS)
        if parent.is_dir()
        for entry in os.scandir(parent)
        if not entry.name.startswith(".") and os.path.lexists(f"{entry.path}/{METADATA}")
    }
    check_size(root, len(folders))
    return folders
