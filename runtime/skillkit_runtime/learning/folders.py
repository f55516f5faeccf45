"""The folders that results are written to."""

from pathlib import Path

from skillkit.errors import UsageError


def refuse_in_use(out: Path, *marks: str) -> None:
    """It must be new or empty, or hold one of the `marks` by which an earlier call is known."""
    in_use = any(out.glob("[!.]*")) and not any((out / mark).exists() for mark in marks)
    if in_use or any(place.is_file() for place in (out, *out.parents)):
        raise UsageError(f"{out} is in use for something else. Choose a new or empty folder.")
