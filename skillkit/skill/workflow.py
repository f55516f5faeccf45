"""Workflow entries, which hold for any app of a kind, and the file that keeps a category's."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from skillkit.skill.sensitive import find_sensitive
from skillkit.slots import tidy

MAX_STEPS, MAX_FAILURES, MAX_CHECKS = 16, 20, 16
MAX_LINE = 300

Line = Annotated[
    str,
    Field(min_length=1, max_length=MAX_LINE),
    BeforeValidator(lambda text: tidy(text) if isinstance(text, str) else text),
]

_BOUND = {
    "an id, address or file name": (
        r"\S*(?::id/|://)\S*|#[^\W\d]\S*|\b[^\W_]+_\w+|\b[a-z]{2,}[A-Z]\w+|\b\w{2,}(?:\.[a-z]\w+)+"
    ),
    "a position": (
        r"(?i)\b\d{2,} ?[,x×] ?\d{2,}\b|[(\[]\d[\d., ]*[)\]]|\b[xy] ?[=:] ?\d+|\b\d+ ?(?:px|dp|pixels)\b"
        r"|\b(?:element|control|button|index) #?\d+"
    ),
    "a time, date or amount": r"\b\d\d?:\d\d\b|\b\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b|[$€£¥₹] ?\d[\d.,]*",
    "quoted text": r"""["“„«「`].*?["”“»」`]|(?<!\w)['‘].+?['’](?!\w)""",
}


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Provenance(_Strict):
    """Where an entry came from. Code writes it; no model is asked."""

    apps: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()
    models: tuple[str, ...] = ()

    def __or__(self, other: "Provenance") -> "Provenance":
        return Provenance(**{name: tuple(sorted({*own, *getattr(other, name)})) for name, own in self})


class Entry(_Strict):
    condition: Line
    """When it applies."""
    steps: Annotated[list[Line], Field(min_length=1, max_length=MAX_STEPS)]
    failures: Annotated[list[Line], Field(max_length=MAX_FAILURES)] = []
    """What goes wrong, and how to recover."""
    checks: Annotated[list[Line], Field(max_length=MAX_CHECKS)] = []
    """What shows that the task is done."""
    provenance: Provenance = Provenance()

    @property
    def lines(self) -> list[str]:
        return [self.condition, *self.steps, *self.failures, *self.checks]

    @property
    def content(self) -> tuple[tuple[str, ...], ...]:
        """Equal for two entries that say the same, whatever their case, full stops and provenance."""
        parts = ([self.condition], self.steps, self.failures, self.checks)
        return tuple(tuple(line.casefold().rstrip(".") for line in part) for part in parts)


class Category(_Strict):
    format: Literal[1]
    apps: dict[str, str] = {}
    """From an app's package or origin to the name that a task calls it by, which may be empty."""
    entries: list[Entry] = []


def bound_by_form(line: str) -> Iterator[str]:
    """What ties a line to one app, task or person, as far as that shows without the traces."""
    for kind, start, end in find_sensitive(line):
        yield f"{line[start:end]} is private data ({kind})"
    for kind, pattern in _BOUND.items():
        if found := re.search(pattern, line):
            yield f"{found[0]} is {kind}"
    if not line.isprintable():
        yield "it holds a control character"
