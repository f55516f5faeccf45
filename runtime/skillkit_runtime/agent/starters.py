"""The skills that come with the demo phone."""

from pathlib import Path


def starter_skills() -> Path:
    """Inside the wheel, or beside the source in a checkout."""
    package = Path(__file__).parents[1]
    packaged = package / "starter_skills"
    return packaged if packaged.is_dir() else package.parents[1] / "skills"
