"""Making up names for skills, arguments and apps."""

import re

from skillkit.slots import Values


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower())[:6])[:56].strip("-") or "task"


def unused_name(name: str, taken: Values | set[str], separator: str = "_") -> str:
    return next(
        new
        for n in range(1, len(taken) + 2)
        if (new := f"{name}{separator}{n}" if n > 1 else name) not in taken
    )


def app_label(package: str) -> str:
    """For an app whose own label is not known."""
    return package if "://" in package else package.rpartition(".")[2].title()
