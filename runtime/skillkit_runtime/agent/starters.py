"""The skills that come with the demo phone."""

from pathlib import Path


def starter_skills() -> Path:
    """Inside the wheel, or beside the source in a checkout."""
    package = Path(__file__).parents[1]
    return next((p for p in [package / "starter_skills"] if p.is_dir()), package.parents[1] / "skills")
